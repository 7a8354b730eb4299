import { type Span, startsWord } from "../span.ts";
import { isRandom } from "../values.ts";

/** Digests and the ids of API objects have the shape of a token too. */
const ID_PREFIX =
  /(?:^|[_.-])(?:sha\d*|md5|hash|commit|id|req|msg|resp|call|(?:srv)?toolu|(?:chat)?cmpl|file|asst|thread|run|org|user|evt|price|pub\w*)[_.-]/i;

const isGenerated = (body: string): boolean => /[A-Za-z\d]{16}/.test(body) && /\d/.test(body) && isRandom(body);

/** How providers write their tokens. The pattern matches a token, and the test has its groups. */
const SHAPES: { name: string; pattern: RegExp; isToken(...groups: string[]): boolean }[] = [
  {
    name: "a prefix of a few short words, then a random body",
    pattern: /\b((?:[A-Za-z][A-Za-z\d]{0,13}[_-]){1,4})([A-Za-z\d][\w-]{19,}(?:\.[\w-]{16,})*={0,2})/g,
    isToken: (prefix, body) => !ID_PREFIX.test(prefix) && isGenerated(body),
  },
  {
    name: "a random argument in both letter cases, which no hash is",
    pattern: /(?<=[(,] ?["'`])([\w.:~-]{30,200})(?=["'`][,)])/g,
    isToken: (body) => /[a-z]/.test(body) && /[G-Z]/.test(body) && !ID_PREFIX.test(body) && isGenerated(body),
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
