import { type CharacterTest, category, not } from "./characters.ts";
import { PatternError, type Tree } from "./tree.ts";

/** One backslash escape, whole. */
export const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|0[0-7]{0,2}|[0-3][0-7]{2}|.)/suy;

/** The character, or the set of characters, that an escape stands for. */
export function readEscape(written: string, asciiOnly: boolean): number | CharacterTest {
  const body = written.slice(1);
  const letter = body.toLowerCase();
  if (letter === "d" || letter === "s" || letter === "w") {
    return body === letter ? category(letter, asciiOnly) : not(category(letter, asciiOnly));
  }
  if (/^(?:0|\d{3})/.test(body)) return Number.parseInt(body, 8);
  const code = /^[xuU]./.test(body) ? Number.parseInt(body.slice(1), 16) : CONTROLS[body];
  if (code !== undefined && code <= 0x10ffff) return code;
  if (/^[\dk]/.test(body)) throw unsafe(`The backreference ${written}`);
  if (/^[a-z]/i.test(body)) throw new PatternError(`${written} is not an escape that patterns know.`);
  return body.codePointAt(0) ?? 0;
}

/** The test of a position that `^`, `$`, `\A`, `\Z`, `\z`, `\b` or `\B` stands for. */
export function readAnchor(written: string, flags: string): Tree | undefined {
  if (written === "\\b" || written === "\\B") {
    const isWord = category("w", flags.includes("a"));
    const isBoundary = (text: string, at: number) =>
      (at > 0 && isWord(codePointBefore(text, at))) !== (at < text.length && isWord(text.codePointAt(at) ?? 0));
    return { kind: "anchor", test: (text, at) => isBoundary(text, at) === (written === "\\b") };
  }
  const test = (flags.includes("m") && LINE_ANCHORS.get(written)) || ANCHORS.get(written);
  return test && { kind: "anchor", test };
}

export function codePointBefore(text: string, position: number): number {
  const pair = position > 1 ? (text.codePointAt(position - 2) ?? 0) : 0;
  return pair > 0xffff ? pair : text.charCodeAt(position - 1);
}

export const unsafe = (what: string): PatternError =>
  new PatternError(
    `${what} cannot be run safely, because its time has no bound.`,
    'Write the pattern without it, and put exceptions under "unless".',
  );

const CONTROLS: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

type Anchors = Map<string, (text: string, at: number) => boolean>;

const ANCHORS: Anchors = new Map([
  ["^", (_, at) => at === 0],
  ["\\A", (_, at) => at === 0],
  ["$", (text, at) => at === text.length || (at === text.length - 1 && text[at] === "\n")],
  ["\\Z", (text, at) => at === text.length],
  ["\\z", (text, at) => at === text.length],
]);

const LINE_ANCHORS: Anchors = new Map([
  ["^", (text, at) => at === 0 || text[at - 1] === "\n"],
  ["$", (text, at) => at === text.length || text[at] === "\n"],
]);
