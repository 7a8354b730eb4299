import type { Document } from "./document.ts";
import { checkLimits } from "./errors.ts";
import { isExpired, toLine } from "./format.ts";
import { hash } from "./names.ts";

const CLAIMS_PER_FILE = 512;

export async function claim(
  open: (name: string) => Document,
  now: () => number,
  text: string,
  ttlMs?: number,
): Promise<boolean> {
  checkLimits({ ttlMs });
  const key = hash(text);
  let won = false;
  // Spread over sixteen files, claims stay cheap however many there are.
  await open(`claims-${key.at(-1)}`).update((lines) => {
    won = !lines.some((line) => line.fields.key === key && !isExpired(line, now(), ttlMs));
    if (!won) return undefined;
    const others = lines.filter((line) => line.fields.key !== key);
    return { lines: [...others, toLine({ at: now(), key })].slice(-CLAIMS_PER_FILE) };
  });
  return won;
}
