import { type Span, startsWord } from "../span.ts";
import { isRandom } from "../values.ts";

/** A short prefix of one to four words, then a long body: how nearly all providers have come to write their tokens. */
const PREFIXED = /\b((?:[A-Za-z][A-Za-z\d]{0,13}[_-]){1,4})([A-Za-z\d][\w-]{23,}={0,2})/g;
const TEST_MODE = /\b[sr]k_test_\w{10,}/g;
/** Digests and the ids of API objects have that shape too. */
const NAMES_SOMETHING =
  /(?:^|[_-])(?:sha\d*|md5|hash|commit|id|req|msg|resp|call|toolu|srvtoolu|chatcmpl|cmpl|file|asst|thread|run|org|user|evt|price|pk|pub\w*)[_-]/i;

/** Tokens of providers that the table does not list. */
export function findUnlistedTokens(text: string): Span[] {
  const prefixed = Array.from(text.matchAll(PREFIXED)).filter(
    ({ 1: prefix = "", 2: body = "", index }) =>
      startsWord(text, index) &&
      !/[/%\\]/.test(text.charAt(index - 1)) &&
      !NAMES_SOMETHING.test(prefix) &&
      isTokenBody(body),
  );
  return [...prefixed, ...text.matchAll(TEST_MODE)].map(({ 0: token, index }) => [index, index + token.length]);
}

const isTokenBody = (body: string): boolean => /[A-Za-z\d]{20}/.test(body) && /\d/.test(body) && isRandom(body);
