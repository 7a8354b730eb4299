import { type Finding, matchAt, startsWord, tailSpan } from "../span.ts";
import { isWords } from "../values.ts";
import { MARKED_INSIDE, PROVIDERS } from "./providers.ts";

export interface Token extends Finding {
  /** The token without its prefix. */
  body: string;
}

// No token is shorter, or has another character in its first sixteen. Most words fail this, and cost nothing more.
const CANDIDATE = /[\w.:$|!/+~-]{16}[\w.:$|!/+~-]*/g;

/** The formats by the first two characters of their prefixes. */
const formats = new Map<string, { name: string; prefix: string; rest: string }[]>();
const compiled = new Map<string, RegExp>();

/** Tokens that are known by their shape. */
export const findTokens = (text: string): Token[] => [...findPrefixed(text), ...findMarked(text)];

function findMarked(text: string): Token[] {
  const tokens: Token[] = [];
  for (const [name, mark, offsets, token] of MARKED_INSIDE) {
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) {
      const start = offsets
        .map((offset) => at - offset)
        .findLast((from) => from >= 0 && startsWord(text, from) && matchAt(compile(token), text, from));
      const body = start !== undefined && matchAt(compile(token), text, start)?.[0];
      if (!body || start + body.length <= at) continue;
      at = start + body.length;
      tokens.push({ span: [start, at], secret: secretNamed(name), body });
    }
  }
  return tokens;
}

function findPrefixed(text: string): Token[] {
  const tokens: Token[] = [];
  let covered = 0;
  for (const { 0: word, index } of text.matchAll(CANDIDATE)) {
    for (let start = Math.max(index, covered); start <= index + word.length - 16; start++) {
      const token = mayStartWord(text, start, index) && tokenAt(text, start);
      if (!token) continue;
      // Such a long run of words may be an identifier or a sentence, but has no token in it.
      if (!isWords(token.body)) tokens.push(token);
      covered = start = token.span[1];
    }
  }
  return tokens;
}

/** A quick test ahead of `startsWord`. An escape such as `\n` or `[32m` leaves up to four characters on a word. */
const mayStartWord = (text: string, position: number, wordStart: number): boolean =>
  position - wordStart <= 4 || ".:$|!/+~-".includes(text.charAt(position - 1));

function tokenAt(text: string, start: number): Token | undefined {
  if (formats.size === 0) indexFormats();
  for (const { name, prefix, rest } of formats.get(text.slice(start, start + 2)) ?? []) {
    if (!text.startsWith(prefix, start) || !startsWord(text, start)) continue;
    const match = matchAt(compile(rest), text, start + prefix.length);
    if (!match) continue;
    const [from, end] = tailSpan(match);
    return { span: [match[1] ? from : start, end], secret: secretNamed(name), body: match[1] ?? match[0] };
  }
  return undefined;
}

function indexFormats(): void {
  for (const [name, prefixes, rest] of PROVIDERS) {
    for (const prefix of prefixes.split(" ")) {
      const key = prefix.slice(0, 2);
      formats.set(key, [...(formats.get(key) ?? []), { name, prefix, rest }]);
    }
  }
}

function compile(source: string): RegExp {
  const pattern = compiled.get(source) ?? new RegExp(source, "y");
  compiled.set(source, pattern);
  return pattern;
}

const secretNamed = (name: string) => ({ name: name === "private-key" ? name : `${name}-token` });
