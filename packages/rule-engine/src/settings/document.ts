import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { fileProblem, type Problem } from "./problem.ts";

/** JSON with comments and trailing commas, parsed with positions. */
export interface Document {
  /** Absent when the text is empty or all comments. */
  readonly root: Node | undefined;
  /** The line and column of an offset, both counted from 1. */
  positionOf(offset: number): { line: number; column: number };
}

export function parseDocument(file: string, text: string): Document | Problem {
  if (text.includes("\0")) return fileProblem(file, "It is not UTF-8 text.", "Save it as UTF-8.");
  const positionOf = positionsIn(text);
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    // A space in place of the byte order mark keeps every offset true.
    root = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    return fileProblem(file, "It is nested too deeply.", "Flatten it.");
  }
  const [first] = errors;
  if (!first) return { root, positionOf };
  const conflict = text.search(/^<{7} /m);
  if (conflict >= 0)
    return { ...fileProblem(file, "It has a merge conflict.", "Resolve it."), ...positionOf(conflict) };
  const [cause, remedy] = EXPLANATIONS[printParseErrorCode(first.error)] ?? strayCharacter(text, first.offset);
  return { ...fileProblem(file, cause, remedy), ...positionOf(first.offset) };
}

/** The keys of an object, each with its own node and its value's. */
export function entriesOf(node: Node | undefined): { key: string; keyNode: Node; value: Node }[] {
  return (node?.type === "object" ? (node.children ?? []) : []).flatMap(({ children: [keyNode, value] = [] }) =>
    keyNode && value ? { key: keyNode.value, keyNode, value } : [],
  );
}

/** The items of a list. Any other value stands for a list of itself. */
export const itemsOf = (node: Node): Node[] => (node.type === "array" ? (node.children ?? []) : [node]);

/** The value under a key, in any letter case, or at an index. */
export function childOf(node: Node, step: PropertyKey): Node | undefined {
  if (typeof step === "number") return itemsOf(node)[step];
  return entriesOf(node).find(({ key }) => key.trim().toLowerCase() === String(step).toLowerCase())?.value;
}

function positionsIn(text: string): Document["positionOf"] {
  const breaks = Array.from(text.matchAll(/\r\n?|\n/g), (found) => found.index + found[0].length);
  const starts = [Number(text.startsWith("\uFEFF")), ...breaks];
  return (offset) => {
    let [line, last] = [0, starts.length - 1];
    while (line < last) {
      const middle = Math.ceil((line + last) / 2);
      if ((starts[middle] ?? 0) <= offset) line = middle;
      else last = middle - 1;
    }
    return { line: line + 1, column: offset - (starts[line] ?? 0) + 1 };
  };
}

/** Text copied from a web page brings characters that cannot be told from spaces and quotes by eye. */
function strayCharacter(text: string, offset: number): readonly [cause: string, remedy: string] {
  const code = text.codePointAt(offset) ?? 0;
  if (text.startsWith("```", offset)) return ["This is the fence of a Markdown code block.", "Remove both fences."];
  const word = /^[\w.+-]{1,40}/.exec(text.slice(offset, offset + 40))?.[0];
  if (word) return [`${word} is not valid JSON.`, "Put keys and texts in double quotes."];
  if (code > 32 && code < 127) return ["This is not valid JSON.", "Put keys and texts in double quotes."];
  const name = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  return [`The character ${name} cannot stand here.`, "Use plain spaces and straight double quotes."];
}

const BACKSLASH = [
  "A backslash in this text starts no JSON escape.",
  'Write each backslash twice, as in "\\\\.env".',
] as const;

const EXPLANATIONS: Record<string, readonly [cause: string, remedy: string]> = {
  CommaExpected: ["A comma is missing before this.", "Add it."],
  ColonExpected: ["A colon is missing before this.", "Add it."],
  ValueExpected: ["A value is missing here.", "Add one, or remove the spare comma or key."],
  PropertyNameExpected: ["A key is missing here.", "Add one in double quotes, or remove the spare comma."],
  CloseBraceExpected: ['A "{" is never closed.', 'Add the "}".'],
  CloseBracketExpected: ['A "[" is never closed.', 'Add the "]".'],
  EndOfFileExpected: ["More follows the end of the settings.", "Remove it, or put several rules in one [list]."],
  UnexpectedEndOfComment: ["This comment is never closed.", 'Add the "*/".'],
  UnexpectedEndOfString: ["This text has no closing quote on its line.", "Add it. Write a line break as \\n."],
  InvalidCharacter: ["This text contains a tab or another control character.", "Write it as an escape, such as \\t."],
  InvalidEscapeCharacter: BACKSLASH,
  InvalidUnicode: BACKSLASH,
};
