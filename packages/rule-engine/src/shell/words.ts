import {
  type CommandArgument,
  forEachChild,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import { encodeBraces, expandBraces } from "../effects/braces.ts";
import { variants } from "../effects/choices.ts";
import { ANY, BRACE, BRACE_END, COMMA, DEEP, GAP, QUOTED, STAR, UNKNOWN } from "../effects/placeholders.ts";
import { encodeWildcards } from "../effects/wildcards.ts";
import { basename, dirname } from "../paths/path.ts";
import type { Shell } from "../programs/shell.ts";
import { assign } from "./command.ts";
import { expandParameter, lookUp } from "./parameters.ts";
import { runScript, runText } from "./statements.ts";

const TILDES = new Map(Object.entries({ "": "HOME", "+": "PWD", "-": "OLDPWD" }));
const HOME_IN_BRACES = new RegExp(`(?<=[${BRACE}${COMMA}])~(?=[/${COMMA}${BRACE_END}])`, "g");
const GLOBSTAR = new RegExp(`(?<=^|/)${STAR}${STAR}(?=/|$)`, "g");

/** The argument lists that `words` may become: one, unless a variable has several possible values. */
export function expandWords(words: readonly CommandArgument[], shell: Shell): string[][] {
  const { budget } = shell.recorder;
  const expanded = words.map((word) =>
    word.type === "Word" ? expandWord(word, shell, true) : `${word.name}=${assign(word, shell)}`,
  );
  budget.spend(expanded.reduce((size, word) => size + word.length, 0));

  return variants(expanded.join(GAP), budget).map((line) => {
    let fields = line.split(GAP);
    if (line.includes(BRACE)) fields = fields.flatMap((field) => expandBraces(field, budget));
    if (line.includes(STAR + STAR)) fields = fields.map((field) => field.replace(GLOBSTAR, DEEP));
    return fields.filter((field) => field !== "").map((field) => field.replaceAll(QUOTED, ""));
  });
}

/** A word's value where the shell neither splits nor globs, as in an assignment. */
export function expandText(word: Word, shell: Shell): string {
  return expandWord(word, shell, false);
}

export function expandParts(parts: readonly WordPart[], shell: Shell, splits: boolean): string {
  let text = "";
  for (const part of parts) text += expandPart(part, shell, splits);
  return text;
}

/** Follows the substitutions inside syntax whose own value does not matter. */
export function runSubstitutions(root: SyntaxNode, shell: Shell): void {
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node.type === "Script") substitute(node, shell);
    else forEachChild(node, (child) => waiting.push(child));
    const assigned = node.type === "ArithmeticBinary" && /^[-+*/%]?=$/.test(node.operator) && node.left;
    if (assigned && assigned.type === "ArithmeticWord") shell.set(assigned.value, UNKNOWN);
  }
}

function expandWord(word: Word, shell: Shell, splits: boolean): string {
  const text = word.parts ? expandParts(word.parts, shell, splits) : word.value;
  if (!word.text.includes("~")) return text;
  if (word.text.startsWith("~")) return text.replace(/^~([\w.+-]*)(?=\/|$)/, (_, user: string) => homeOf(user, shell));
  const isHome = /^\w+=~(?:\/|$)/.test(word.text);
  return isHome ? text.replace("~", () => homeOf("", shell)) : text;
}

function homeOf(user: string, shell: Shell): string {
  const { home } = shell.recorder.workspace;
  const variable = TILDES.get(user);
  if (variable) return lookUp(variable, shell);
  if (user === basename(home)) return home;
  return user === "root" ? "/root" : `${home === "/root" ? "/home" : dirname(home)}/${user}`;
}

function expandPart(part: WordPart, shell: Shell, splits: boolean): string {
  const unquoted = (value: string) => (splits ? encodeWildcards(value.replace(/[ \t\n]+/g, GAP), STAR, false) : value);
  switch (part.type) {
    case "Literal":
      return part.value;
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value || (splits ? QUOTED : "");
    case "DoubleQuoted":
    case "LocaleString":
      return (splits && !part.text.includes("@") ? QUOTED : "") + expandParts(part.parts, shell, false);
    case "Glob":
      if (part.parts) runSubstitutions(part, shell);
      if (!splits) return part.value;
      return part.value === "**" ? STAR + STAR : encodeWildcards(part.value, STAR);
    case "ExtendedGlob":
      runSubstitutions(part, shell);
      if (!splits) return part.text;
      // In zsh, `*(D)` is a star with qualifiers, of which `D` includes hidden files.
      if (part.operator === "*" && !part.pattern.includes("|")) return part.pattern.includes("D") ? ANY : STAR;
      if (part.operator === "!") return STAR;
      if (!part.pattern.includes("|")) return encodeWildcards(part.pattern, STAR);
      return BRACE + encodeWildcards(part.pattern, STAR).replaceAll("|", COMMA) + BRACE_END;
    case "BraceExpansion":
      return expandBraceList(part, shell, splits);
    case "SimpleExpansion":
      return unquoted(lookUp(part.text.slice(1), shell));
    case "ParameterExpansion":
      return unquoted(shell.budget.nested(() => withZshFlags(part.text, shell) ?? expandParameter(part, shell)));
    case "CommandExpansion":
      return unquoted(withoutLastNewlines(substitute(part.script, shell)));
    case "ProcessSubstitution":
      if (part.operator === "<") return shell.recorder.pipe(substitute(part.script, shell));
      shell.recorder.show(substitute(part.script, shell));
      return "/dev/stdout";
    case "ArithmeticExpansion":
      runSubstitutions(part, shell);
      return UNKNOWN;
  }
}

function expandBraceList(
  { text, parts }: WordPart & { type: "BraceExpansion" },
  shell: Shell,
  splits: boolean,
): string {
  if (!splits) return parts ? `{${expandParts(parts, shell, false)}}` : text;
  const inner = parts?.map((part) =>
    part.type === "Literal" ? encodeBraces(part.text) : expandPart(part, shell, true),
  );
  const encoded = inner ? BRACE + inner.join("") + BRACE_END : encodeBraces(text);
  return encoded.replace(HOME_IN_BRACES, () => homeOf("", shell));
}

/** The value of zsh's `${(f)"$(…)"}` or `${=name}`, whose flags mostly say how to split it. */
function withZshFlags(text: string, shell: Shell): string | undefined {
  const inner = /^\$\{(?:\([^)]*\)|[=~^])+(.+)\}$/s.exec(text)?.[1];
  if (inner === undefined) return undefined;
  const word = /^\w/.test(inner) ? `\${${inner}}` : inner;
  return shell.recorder.flow.aside(() => runText(`echo -n ${word}`, shell.fork(), undefined));
}

function substitute(script: ParsedScript | undefined, shell: Shell): string {
  const { flow } = shell.recorder;
  if (script)
    return flow.aside(() => {
      flow.options = flow.options.filter((option) => option !== "errexit");
      return runScript(script, shell.fork());
    });
  shell.recorder.incomplete ??= "a substitution could not be parsed";
  return UNKNOWN;
}

function withoutLastNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}
