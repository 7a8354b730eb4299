import { checkKey } from "./errors.ts";

/**
 * A file name for any text. The hash keeps texts apart on file systems that ignore case or normalise Unicode; the
 * readable part is only for people.
 */
export function safeName(text: string): string {
  const suffix = hash(text);
  const words = text.slice(-40).match(/[a-z0-9]+/gi) ?? [];
  return [...words, suffix].join("-").toLowerCase();
}

/** Whether `safeName` could have made this name. */
export const isSafeName = (name: string): boolean => /^([a-z0-9]+-)*[0-9a-f]{16}$/.test(name);

/** 64-bit FNV-1a over UTF-16 code units, in two halves because BigInt is many times slower. */
export function hash(text: string): string {
  checkKey(text);
  let high = 0xcbf29ce4;
  let low = 0x84222325;
  for (let index = 0; index < text.length; index++) {
    const mixed = (low ^ text.charCodeAt(index)) >>> 0;
    const product = mixed * 0x1b3;
    high = (Math.imul(high, 0x1b3) + (mixed << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return [high, low].map((half) => half.toString(16).padStart(8, "0")).join("");
}

/** An id that sorts by `time`. Ids need to be unique, not secret, and Web Crypto takes milliseconds to load. */
export const uniqueId = (time = Date.now()): string =>
  Math.floor(time).toString(36).padStart(9, "0") + Math.random().toString(36).slice(2);
