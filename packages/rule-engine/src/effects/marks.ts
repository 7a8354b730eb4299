// Words, variables and the output of commands are all plain strings. What is not literal text is marked with Unicode
// noncharacters, so it survives being joined, piped, and parsed again by `bash -c`, `eval` or `xargs`.

/** Text that cannot be known. */
export const UNKNOWN = "\uFDD0";
/** The shell's `*`, which skips a leading dot. */
export const STAR = "\uFDD1";
/** The `*` of `find -name` and the like, which does not. */
export const ANY = "\uFDD2";
/** `?` */
export const ONE = "\uFDD3";
/** `[` and `]` */
export const CLASS = "\uFDD4";
export const CLASS_END = "\uFDD5";
/** Any number of folders. */
export const DEEP = "\uFDD6";
/** `{`, `,` and `}` */
export const BRACE = "\uFDD7";
export const COMMA = "\uFDD8";
export const BRACE_END = "\uFDD9";
/** The gap between two words, or two items of an array. */
export const GAP = "\uFDDA";
/** Keeps an empty word that was quoted. */
export const QUOTED = "\uFDDB";
/** Encloses the values that a variable may have, with `OR` between them. */
export const EITHER = "\uFDDC";
export const OR = "\uFDDD";

const SHOWN = "…**?[]…{,} ";
const MARK = /[\uFDD0-\uFDDF]/;
const MARKS = /\uFDDE\d*\uFDDF|[\uFDD0-\uFDDF]/g;
const CONTENTS = /\uFDDE\d+\uFDDF/g;

export const isLiteral = (text: string): boolean => !MARK.test(text);

export const hasWildcard = (text: string): boolean => /[\uFDD1-\uFDD6]/.test(text);

/** Text from outside, made unable to pose as marks. */
export const unmarked = (text: string): string => text.replace(/[\uFDD0-\uFDDF]/g, "\uFFFD");

/** Text as rules and people see it. */
export function display(text: string): string {
  if (isLiteral(text)) return text;
  return text.replace(MARKS, (mark) => SHOWN[mark.charCodeAt(0) - 0xfdd0] ?? "…").replace(/…+/g, "…");
}

/** Stands for the content of the file that was opened as number `index`. */
export const contentMark = (index: number): string => `\uFDDE${index}\uFDDF`;

export const contentIndexes = (text: string): number[] =>
  text.match(CONTENTS)?.map((mark) => Number(mark.slice(1, -1))) ?? [];

export const withoutContent = (text: string): string => text.replace(CONTENTS, UNKNOWN);

/** Unknown text made from `source`: it still gives away the files that went into it. */
export const derivedFrom = (source: string): string => [...new Set(source.match(CONTENTS))].join("") || UNKNOWN;
