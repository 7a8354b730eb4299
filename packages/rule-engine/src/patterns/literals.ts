const GRAM = 4;
const SHORT_TEXT = 4096;
const BITS = 20;

/**
 * Answers whether a text in upper case may contain a literal; "no" is certain. A long text is indexed by its runs
 * of four characters, so that thousands of rules do not each scan it.
 */
export function literalFilter(text: string): (literal: string) => boolean {
  const upper = text.toUpperCase();
  if (upper.length <= SHORT_TEXT) return (literal) => upper.includes(literal);

  const seen = new Uint8Array(2 ** BITS);
  for (let at = 0; at + GRAM <= upper.length; at++) seen[gramAt(upper, at)] = 1;
  return (literal) => {
    for (let at = 0; at + GRAM <= literal.length; at++) if (!seen[gramAt(literal, at)]) return false;
    return true;
  };
}

function gramAt(text: string, start: number): number {
  let hash = 0;
  for (let at = start; at < start + GRAM; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
  return hash >>> (32 - BITS);
}
