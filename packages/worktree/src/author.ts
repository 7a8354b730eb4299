import type { Change } from "./changes/change.ts";
import type { Interval } from "./changes/times.ts";
import { within } from "./paths.ts";

/** The time in which one of an agent's calls could write. Times are milliseconds since the epoch. */
export interface Activity {
  id?: string;
  start: number;
  /** Missing while the call may still be running. */
  end?: number;
  /** The call went on after its result, as a background shell does. */
  background?: boolean;
  /** It runs a program, which may write other files than `paths`. */
  anywhere: boolean;
  /** The real paths of the files and folders that it is known to write or delete. */
  paths: readonly string[];
  /** When each of those had last been modified before the call, or null if it did not exist. */
  before?: Readonly<Record<string, number | null>>;
}

/** `unknown` means that another agent has as good a claim. `other` is that agent, or a person. */
export type Author = "agent" | "other" | "unknown";

/**
 * Who made a change, given the agent's calls since the snapshot and those of other agents in the same checkout. A call
 * that names the file comes before one that may write anywhere, and that before one that runs in the background.
 */
export function authorOf(
  { path, times }: Pick<Change, "path" | "times">,
  own: readonly Activity[],
  others: readonly Activity[] = [],
): Author {
  // The disk dates only the last write, so this call's work may lie under someone else's.
  if (own.some(({ paths }) => paths.includes(path))) return "agent";
  const authors = times.map((time) => {
    const [ours, theirs] = [claimOf(own, path, time), claimOf(others, path, time)];
    return ours === 0 || ours < theirs ? "other" : ours > theirs ? "agent" : "unknown";
  });
  return (["agent", "unknown"] as const).find((author) => authors.includes(author)) ?? "other";
}

/** Whether the call could have written the path in that time. */
export const couldWrite = (call: Activity, path: string, [from, to]: Interval): boolean =>
  call.start <= to && (call.end ?? to) >= from && (call.anywhere || names(call, path));

const names = ({ paths }: Activity, path: string): boolean =>
  paths.some((named) => named === path || within(named, path) !== undefined);

const claimOf = (calls: readonly Activity[], path: string, time: Interval): number =>
  calls.reduce((best, call) => {
    if (!couldWrite(call, path, time)) return best;
    return Math.max(best, names(call, path) ? 3 : call.background ? 1 : 2);
  }, 0);
