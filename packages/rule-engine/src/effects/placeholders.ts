// Words, variables and the output of commands are all plain strings. What is not literal text has a placeholder, a
// Unicode noncharacter, so it survives being joined, piped, and parsed again by `bash -c`, `eval` or `xargs`.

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

/** Those of a folder's names that some filter lets through. */
export const SOME = ANY + UNKNOWN;

// A note is one of these characters, then a name or an index, then an end. Only the first kind takes up any text.
/** The content of the file that was opened with this index. */
export const CONTENT = "\uFDDE";
/** The unknown text before it is the value of this variable, which the call has not set. */
export const UNSET = "\uFDE0";
/** The unknown text before it is an exit status that was saved with this index. */
export const STATUS = "\uFDE1";
/** The path is one of those that the filter with this index lets through. */
export const FILTER = "\uFDE2";
const NOTE_END = "\uFDDF";
/** Only a part of the content before it was taken, such as one key. */
const PART = `\uFDE3${NOTE_END}`;

const SHOWN = "…**?[]…{,} ";
const PLACEHOLDER = /[\uFDD0-\uFDE3]/;
const PLACEHOLDERS = /[\uFDD0-\uFDE3]/g;
const CONTENTS = /\uFDDE\d+\uFDDF(?:\uFDE3\uFDDF)?/g;
const NOTES = /([\uFDDE\uFDE0-\uFDE3])(\w*)\uFDDF/g;

export const isLiteral = (text: string): boolean => !PLACEHOLDER.test(text);

export const hasWildcard = (text: string): boolean => /[\uFDD1-\uFDD6]/.test(text);

/** Text from outside, made unable to pose as placeholders. */
export const escapePlaceholders = (text: string): string => text.replace(PLACEHOLDERS, "\uFFFD");

/** Text as rules and people see it. */
export function display(text: string): string {
  if (isLiteral(text)) return text;
  return withoutNotes(text)
    .replace(PLACEHOLDERS, (placeholder) => SHOWN[placeholder.charCodeAt(0) - 0xfdd0] ?? "…")
    .replace(/\*?…+/g, "…");
}

export const noted = (kind: string, value: string | number): string => kind + value + NOTE_END;

export function noteValues(kind: string, text: string): string[] {
  if (!text.includes(kind)) return [];
  return [
    ...new Set(Array.from(text.matchAll(NOTES)).flatMap(([, found, value = ""]) => (found === kind ? value : []))),
  ];
}

export const noteIndexes = (kind: string, text: string): number[] => noteValues(kind, text).map(Number);

export const withoutNotes = (text: string): string =>
  text.replace(NOTES, (_, kind) => (kind === CONTENT ? UNKNOWN : ""));

/** Unknown text made from `source`: it still gives away the files that went into it. */
export const derivedFrom = (source: string): string => [...new Set(source.match(CONTENTS))].join("") || UNKNOWN;

export const partOf = (text: string): string =>
  text.replace(CONTENTS, (note) => (note.endsWith(PART) ? note : note + PART));

/** `text` without the content of those files whose index passes the test. */
export const withoutContents = (text: string, test: (index: number) => boolean): string =>
  text.replace(CONTENTS, (note) => (test(Number.parseInt(note.slice(1), 10)) ? UNKNOWN : note));

/** The files that went into `text` whole. */
export const wholeFilesIn = (text: string): string =>
  text
    .match(CONTENTS)
    ?.filter((note) => !note.endsWith(PART))
    .join("") ?? "";
