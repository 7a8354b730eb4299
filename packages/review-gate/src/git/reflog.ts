import { statSync } from "node:fs";
import { join } from "node:path";
import { type Checkout, readBytewise } from "./locate.ts";

/** One move of a ref. `from` is absent for its first. */
export interface Move {
  from?: string;
  to: string;
  action: string;
}

const headLog = ({ gitDir }: Checkout): string => join(gitDir, "logs", "HEAD");

export const reflogLength = (checkout: Checkout): number =>
  statSync(headLog(checkout), { throwIfNoEntry: false })?.size ?? 0;

export const movesSince = (checkout: Checkout, length: number): Move[] =>
  parse(readBytewise(headLog(checkout)).slice(length));

export const stashesOf = ({ commonDir }: Checkout): string[] =>
  parse(readBytewise(join(commonDir, "logs", "refs", "stash"))).map(({ to }) => to);

function parse(log: string): Move[] {
  return [...log.matchAll(/^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^\t\n]*\t?([^:\n]*)/gm)].map(
    ([, from = "", to = "", action = ""]) => ({ from: /^0+$/.test(from) ? undefined : from, to, action }),
  );
}
