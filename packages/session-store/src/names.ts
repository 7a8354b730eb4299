/**
 * A file name for any text. The hash keeps texts apart on file systems that ignore case or normalise Unicode; the
 * readable part is only for people.
 */
export function safeName(text: string): string {
  const words = text.slice(-40).match(/[a-z0-9]+/gi) ?? [];
  return [...words, hash(text)].join("-").toLowerCase();
}

/** Whether `safeName` could have made this name. */
export const isSafeName = (name: string): boolean => /^([a-z0-9]+-)*[0-9a-f]{16}$/.test(name);

/** 64-bit FNV-1a over UTF-16 code units. */
export function hash(text: string): string {
  let state = 0xcbf29ce484222325n;
  for (let index = 0; index < text.length; index++) {
    state = BigInt.asUintN(64, (state ^ BigInt(text.charCodeAt(index))) * 0x100000001b3n);
  }
  return state.toString(16).padStart(16, "0");
}

/** An id that sorts by `time`. Ids need to be unique, not secret, and Web Crypto takes milliseconds to load. */
export const uniqueId = (time = Date.now()): string =>
  Math.floor(time).toString(36).padStart(9, "0") + Math.random().toString(36).slice(2);
