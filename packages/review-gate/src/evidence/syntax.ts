// What can be told about source code in any language without parsing it.

const NAME = /[\p{L}_][\p{L}\p{N}_]*/gu;
const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:[\s#!]|$)|--\s|<!--)/;
const STATEMENT = /^\s*(?:\W|(?:if|else|elif|for|foreach|while|switch|catch|return|throw|await|new|with|yield)\b)/;

/** The ways in which languages declare a function or a type. Each pattern captures the name. */
const DECLARATIONS = {
  keyword:
    /^[\w\s(),:]{0,60}?\b(?:function\*?|def|fn|func|fun|sub|class|struct|enum|interface|trait|type|module|macro_rules!)\s+(?:\([^()]*\)\s*|self\.)?([\p{L}_$][\p{L}\p{N}_$]*)/u,
  assignedFunction:
    /^[^=:(]*?(?<![\p{L}\p{N}_$])([\p{L}_$][\p{L}\p{N}_$]*)\s*(?::[^=]{1,80})?[=:]\s*(?:async\s*)?(?:function\b|(?:<[^=]*>)?\([^()]*\)[^=(]{0,80}=>|\($)/u,
  signature:
    /^[^=(.]*?(?<![\p{L}\p{N}_$])([\p{L}_$][\p{L}\p{N}_$]*)\s*(?:<[^()]*>)?\((?:[^;"']*\)[^;()=]*\{|[^;()]*\{\s*\})\s*$/u,
  typedSignature: /^\s*(?:[\w:<>,[\]?]+[\s*&]+)+(?:\w+::)?([\p{L}_][\p{L}\p{N}_]*)\([^;]*$/u,
};
const VARIABLE = /^(?:(?:export|pub|static|const|let|var|val|#define)\s+)+(\w+)|^(\w+)\s*(?::[^=]+)?=[^=]/;

/** Longer lines are data or minified code. */
export const MAX_CODE_LINE = 300;

export const namesIn = (line: string): string[] => line.match(NAME) ?? [];

/** Documentation, where a name is mentioned and not used. */
export const isProse = (fileName: string): boolean => /\.(?:mdx?|rst|txt|adoc)$/i.test(fileName);

export const isComment = (line: string): boolean => COMMENT.test(line);

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/** The function or type that a line declares. */
export function declaredBy(line: string): string | undefined {
  if (line.length > MAX_CODE_LINE || STATEMENT.test(line.trimStart())) return undefined;
  for (const pattern of Object.values(DECLARATIONS)) {
    const name = pattern.exec(line)?.[1];
    if (name) return name;
  }
  return undefined;
}

/** The function, type or top-level variable that a line defines. */
export function definedBy(line: string): string | undefined {
  const [, withKeyword, bare] = VARIABLE.exec(line.slice(0, MAX_CODE_LINE)) ?? [];
  return declaredBy(line) ?? withKeyword ?? bare;
}

/** Makes a function that gives the first line of the definition around a line, judged by indentation. */
export function enclosingDefinitions(lines: readonly string[]): (index: number) => string | undefined {
  const open: number[] = [];
  const parents = lines.map((line, index) => {
    // A line that starts with a bracket goes on with a signature, or opens its body.
    if (/^\s*(?:[){]|$)/.test(line) || isComment(line)) return open.at(-1);
    while (open.length > 0 && indentOf(lines[open.at(-1) ?? 0] ?? "") >= indentOf(line)) open.pop();
    return open[open.push(index) - 2];
  });
  const found = new Map<number, string | undefined>();
  return function around(index: number): string | undefined {
    const parent = parents[index];
    if (parent === undefined) return undefined;
    if (!found.has(parent)) found.set(parent, definedBy(lines[parent] ?? "") ? lines[parent] : around(parent));
    return found.get(parent);
  };
}

/** Words that common languages reserve, or that nearly every file uses. */
export const RESERVED = new Set(
  `abstract and any assert async await bool boolean break byte case catch char class const continue def default defer del
  elif else enum err error except export extends false False final finally float for from func function impl implements
  import instanceof int interface lambda len let long match mod mut new nil none None not null number object override
  package pass private protected pub public raise range readonly require return self Self Some static str string String
  struct super switch the this throw throws true True try type typeof undefined use usize var void while with yield`.split(
    /\s+/,
  ),
);
