import { type Span, startsWord } from "../span.ts";
import { isRandom, isWords } from "../values.ts";

/** Digests and the ids of API objects have the shape of a token too. */
const ID_PREFIX =
  /(?:^|[_.-])(?:sha\d*|md5|hash|commit|id|req|msg|resp|call|(?:srv)?toolu|(?:chat)?cmpl|file|asst|thread|run|org|user|evt|price|pub\w*)[_.-]/i;

const UUID = /[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}/i;

/** Random small letters can pass for words, but words do not keep running into digits. */
const isGenerated = (body: string): boolean =>
  !isWords(body) && (isRandom(body) || (body.match(/[a-z]\d+[a-z]/gi)?.length ?? 0) >= 3);

/** A path or a name has its separators closer together than a token does. */
const hasLongRun = (body: string): boolean => /[A-Za-z\d]{12}/.test(body) && /\d|(?:[A-Z]{2}.*){3}/.test(body);

/** How providers write their tokens. The pattern matches a token, and the test has its groups. */
const SHAPES: { name: string; pattern: RegExp; isToken(...groups: string[]): boolean }[] = [
  {
    name: "a prefix of a few short words, then a generated body",
    pattern: /\b((?:[A-Za-z][A-Za-z\d]{0,13}[_-]){1,4})([\w+][\w+/-]{19,}(?:\.[\w-]{16,})*={0,2})/g,
    isToken: (prefix, body) =>
      !ID_PREFIX.test(prefix) && !UUID.test(prefix + body) && hasLongRun(body) && isGenerated(body),
  },
  {
    name: "a prefix that says what it is, then any generated body",
    pattern:
      /\b((?:[a-z][a-z\d]{0,13}[_.-]){0,2}[a-z]{0,6}(?:key|token|secret|sk|pat|api|live|prod)[_.-])([\w.+/-]{13,}\w={0,2})/gi,
    isToken: (prefix, body) => !ID_PREFIX.test(prefix) && /\d[A-Za-z]/.test(body) && isGenerated(body),
  },
  {
    name: "a random argument in both letter cases, which no hash is",
    pattern: /(?<=[(,] ?["'`])([\w.:~!-]{24,1000})(?=["'`][,)])/g,
    isToken: (body) =>
      /[a-z]/.test(body) && /[G-Z]/.test(body) && !ID_PREFIX.test(body) && hasLongRun(body) && isGenerated(body),
  },
  { name: "a key for Stripe's test mode", pattern: /\b[sr]k_test_\w{10,}/g, isToken: () => true },
];

/** Tokens of providers that the table does not list. */
export const findUnlistedTokens = (text: string): Span[] =>
  SHAPES.flatMap(({ pattern, isToken }) =>
    Array.from(text.matchAll(pattern))
      .filter((match) => standsAlone(text, match.index) && isToken(...match.slice(1)))
      .map(({ 0: token, index }): Span => [index, index + token.length]),
  );

/** Not a part of a path, and not starting with the tail of an escape such as `\n` or `%20`. */
const standsAlone = (text: string, start: number): boolean =>
  startsWord(text, start) && !/[/%\\]/.test(text.charAt(start - 1));
