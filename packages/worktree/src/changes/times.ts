import { dirname } from "node:path";
import { statOf } from "../paths.ts";

/** From and to, in milliseconds since the epoch. */
export type Interval = readonly [from: number, to: number];

/** The kernel dates files by a clock that it advances only once a tick. */
const TICK_MS = 4;
/** FAT and some network drives keep whole or even seconds. */
const COARSE_TICK_MS = 2000;

/** When a path was made and last changed, as far as that was after `since`. Where the disk cannot say, it is wide. */
export function timesOf(path: string, since: number): Interval[] {
  const now = Date.now() + 1;
  const stats = statOf(path);
  if (!stats) {
    // A deletion dates its folder, but so does whatever happens in that folder later.
    const latest = Math.max(...timesOf(dirname(path), since).map(([, to]) => to));
    return [[since, latest]];
  }
  // A file in a moved folder keeps its times, and a network drive has a clock of its own.
  if (!isTouched(path, since) || stats.ctimeMs > now) return [[since, now]];
  return [stats.ctimeMs, ...(stats.birthtimeMs >= since ? [stats.birthtimeMs] : [])].map(intervalOf);
}

/** Whether the path was written, renamed or given another mode after `since`. */
export function isTouched(path: string, since: number): boolean {
  const time = statOf(path)?.ctimeMs ?? 0;
  return (time % 1000 === 0 ? time + COARSE_TICK_MS : time) >= since;
}

const intervalOf = (time: number): Interval => [time, time + (time % 1000 === 0 ? COARSE_TICK_MS : TICK_MS)];
