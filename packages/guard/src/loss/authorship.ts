import { dirname } from "node:path";
import { couldWrite, findCheckout, within } from "@reflexkit/worktree";
import { type DroppedRef, type LostFile, lastUnchanged } from "@reflexkit/worktree/loss";
import type { Activity } from "../activity/windows.ts";

/** The files that contain nothing but what these calls put there. In doubt, a file is the user's. */
export async function madeByAgent(files: readonly LostFile[], calls: readonly Activity[]): Promise<Set<LostFile>> {
  // The user goes on working beside a server in the background, and after a call that was never seen to end.
  const windows = calls.map((call) => (call.background || !call.end ? { ...call, anywhere: false } : call));
  const isAgentsTime = (path: string, time: number) => {
    // File times have fractions of a millisecond, which the log's times lack.
    return windows.some((call) => couldWrite(call, path, [Math.floor(time), Math.floor(time)]));
  };
  const first = calls[0]?.start ?? Infinity;
  const recent = files.filter(({ stats }) => stats.ctimeMs >= first);
  const named = new Set(calls.flatMap(({ paths }) => paths));
  const unchangedAt = await unchangedTimes(recent.filter(({ path, state }) => state === "changed" && named.has(path)));

  const isMade = ({ path, stats, state }: LostFile) => {
    // An archive or `cp -p` gives a new file an old modification time.
    if (!isAgentsTime(path, Math.max(stats.mtimeMs, stats.birthtimeMs))) return false;
    // Edits replace a file, so its birth says little. Each one logged how old the content was that it started from.
    for (const { before } of named.has(path) ? calls.toReversed() : []) {
      const time = before[path];
      if (time === undefined) continue;
      if (time === null || Math.abs(time - (unchangedAt.get(path) ?? 0)) < 1) return true;
      if (!isAgentsTime(path, time)) return false;
    }
    return state !== "changed" && isAgentsTime(path, stats.birthtimeMs);
  };
  return new Set(recent.filter(isMade));
}

/** A `git stash pop` that meets a conflict keeps its entry, which the agent drops once the conflict is resolved. */
export const isAgentsAppliedStash = ({ appliedSince: time }: DroppedRef, calls: readonly Activity[]): boolean =>
  // Git dates a commit to the second.
  time !== undefined && calls.some((call) => call.end && !call.background && couldWrite(call, "", [time, time + 999]));

async function unchangedTimes(files: readonly LostFile[]): Promise<Map<string, number>> {
  const roots = files.map(({ path }) => findCheckout(dirname(path))?.root);
  const times = new Map<string, number>();
  for (const root of new Set(roots)) {
    if (!root) continue;
    const paths = new Map(
      files.filter((_, at) => roots[at] === root).map(({ path }) => [`${within(root, path)}`, path]),
    );
    const found = await lastUnchanged(root, [...paths.keys()]).catch(() => undefined);
    for (const [name, path] of paths) times.set(path, found?.get(name) ?? 0);
  }
  return times;
}
