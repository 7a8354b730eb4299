import type { Span } from "../span.ts";

const GRAM = 4;
const STRIDE = 3;

/**
 * Finds the stretches of six or more characters that a text shares with any of many needles, in one pass. Every such
 * stretch has four characters that start at a multiple of three, so only those are looked up, and then extended.
 */
export class StretchIndex<Needle extends { text: string }> {
  readonly #places = new Map<number, [needle: Needle, offset: number][]>();

  /** Rules out most of a text without a look into the map, which takes several times as long. */
  readonly #seen = new Uint8Array(1 << 16);

  add(needle: Needle): void {
    for (let offset = 0; offset + GRAM <= needle.text.length; offset++) {
      const key = gramAt(needle.text, offset);
      this.#seen[slotOf(key)] = 1;
      const places = this.#places.get(key);
      if (places) places.push([needle, offset]);
      else this.#places.set(key, [[needle, offset]]);
    }
  }

  /** Where accepted stretches overlap, the longest is given. */
  find(text: string, accepts: (needle: Needle, span: Span) => boolean): [Needle, Span][] {
    const found: [Needle, Span][] = [];
    for (let at = 0; at + GRAM <= text.length && this.#places.size > 0; at += STRIDE) {
      const key = gramAt(text, at);
      const places = this.#seen[slotOf(key)] && this.#places.get(key);
      if (!places) continue;
      let best: [Needle, Span] | undefined;
      for (const [needle, offset] of places) {
        const span = sharedAround(text, at, needle.text, offset);
        if (lengthOf(span) > (best ? lengthOf(best[1]) : GRAM) && accepts(needle, span)) best = [needle, span];
      }
      if (!best) continue;
      found.push(best);
      at = Math.max(at, best[1][1] - STRIDE);
    }
    return found;
  }
}

const slotOf = (key: number): number => Math.imul(key, 0x9e3779b1) >>> 16;

const lengthOf = ([start, end]: Span): number => end - start;

const gramAt = (text: string, at: number): number =>
  ((text.charCodeAt(at) << 21) ^
    (text.charCodeAt(at + 1) << 14) ^
    (text.charCodeAt(at + 2) << 7) ^
    text.charCodeAt(at + 3)) &
  0xfffffff;

function sharedAround(text: string, at: number, needle: string, offset: number): Span {
  let [before, after] = [0, 0];
  while (before < offset && text[at - before - 1] === needle[offset - before - 1]) before++;
  while (offset + after < needle.length && text[at + after] === needle[offset + after]) after++;
  return [at - before, at + after];
}
