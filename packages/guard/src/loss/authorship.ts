import { dirname, join } from "node:path";
import { couldWrite, findCheckout, within } from "@reflexkit/worktree";
import { type DroppedRef, type LostFile, lastUnchanged } from "@reflexkit/worktree/loss";
import type { Activity } from "../activity/windows.ts";
import type { TurnStart } from "./turn-start.ts";

/** What a session knows of the past. */
export interface Past {
  calls: readonly Activity[];
  turns: readonly TurnStart[];
}

/** The paths of the files that contain nothing but what the agent put there. In doubt, a file is the user's. */
export async function madeByAgent(files: readonly LostFile[], { calls, turns }: Past): Promise<Set<string>> {
  // The user goes on working beside a server in the background, and after a call that was never seen to end.
  const windows = calls.map((call) => (call.background || !call.end ? { ...call, anywhere: false } : call));
  // File times have fractions of a millisecond, which the log's times lack.
  const isAgentsTime = (path: string, time: number) =>
    windows.some((call) => couldWrite(call, path, [Math.floor(time), Math.floor(time)]));

  // An archive or `cp -p` gives a new file an old modification time.
  const candidates = files.filter(({ path, stats }) => isAgentsTime(path, Math.max(stats.mtimeMs, stats.birthtimeMs)));
  if (candidates.length === 0) return new Set();
  const named = new Set(calls.flatMap(({ paths }) => paths));
  const unchangedAt = await unchangedTimes(
    candidates.filter(({ path, state }) => state === "changed" && named.has(path)),
  );
  const sightings = [...calls.map(sightingOfCall), ...turns.map(sightingOfTurn)].sort((a, b) => b.at - a.at);

  // An edit replaces the file, so its birth says little. Going back, each earlier version must be the agent's too.
  const isMade = (file: LostFile) => {
    for (const { timeOf } of sightings) {
      const time = timeOf(file);
      if (time === undefined) continue;
      if (time === null || Math.abs(time - (unchangedAt.get(file.path) ?? -1)) < 1) return true;
      if (!isAgentsTime(file.path, time)) return false;
    }
    return file.state !== "changed" && isAgentsTime(file.path, file.stats.birthtimeMs);
  };
  return new Set(candidates.filter(isMade).map(({ path }) => path));
}

/** When a file had last been modified, as seen at one moment. Null means that there was no unsaved work in it. */
interface Sighting {
  at: number;
  timeOf(file: LostFile): number | null | undefined;
}

const sightingOfCall = ({ start, before }: Activity): Sighting => ({ at: start, timeOf: ({ path }) => before[path] });

function sightingOfTurn({ at, root, files }: TurnStart): Sighting {
  const times = new Map(files.map(([name, time]) => [join(root, name), time]));
  const wasUnchanged = ({ path, state }: LostFile) => state === "changed" && findCheckout(dirname(path))?.root === root;
  return { at, timeOf: (file) => times.get(file.path) ?? (wasUnchanged(file) ? null : undefined) };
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
