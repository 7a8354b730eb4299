import { type Finding, matchAt, startsWord, tailSpan } from "../span.ts";
import { isWords } from "../values.ts";
import { MARKED_INSIDE, PROVIDERS } from "./providers.ts";

export interface Token extends Finding {
  /** The token without its prefix. */
  body: string;
}

interface Prefixed {
  name: string;
  prefix: string;
  rest: string;
}

/** The formats by the first two characters of their prefixes, so that most of a text costs one lookup a character. */
let formats: (Prefixed[] | undefined)[] | undefined;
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
  formats ??= indexFormats();
  const tokens: Token[] = [];
  for (let start = 0; start < text.length - 1; start++) {
    const candidates = formats[pairAt(text, start)];
    const token = candidates && tokenAt(text, start, candidates);
    if (!token) continue;
    // Words after a prefix make an identifier or a sentence, which has no token further on either.
    if (!isWords(token.body)) tokens.push(token);
    start = token.span[1];
  }
  return tokens;
}

function tokenAt(text: string, start: number, candidates: Prefixed[]): Token | undefined {
  for (const { name, prefix, rest } of candidates) {
    if (!text.startsWith(prefix, start) || !startsWord(text, start)) continue;
    const match = matchAt(compile(rest), text, start + prefix.length);
    if (!match) continue;
    const [from, end] = tailSpan(match);
    return { span: [match[1] ? from : start, end], secret: secretNamed(name), body: match[1] ?? match[0] };
  }
  return undefined;
}

function indexFormats(): (Prefixed[] | undefined)[] {
  const index = new Array<Prefixed[] | undefined>(1 << 14).fill(undefined);
  for (const [name, prefixes, rest] of PROVIDERS) {
    for (const prefix of prefixes.split(" ")) {
      index[pairAt(prefix, 0)] = [...(index[pairAt(prefix, 0)] ?? []), { name, prefix, rest }];
    }
  }
  return index;
}

const pairAt = (text: string, at: number): number =>
  ((text.charCodeAt(at) & 127) << 7) | (text.charCodeAt(at + 1) & 127);

function compile(source: string): RegExp {
  const pattern = compiled.get(source) ?? new RegExp(source, "y");
  compiled.set(source, pattern);
  return pattern;
}

const secretNamed = (name: string) => ({ name: name === "private-key" ? name : `${name}-token` });
