import type { Snapshot } from "@reflexkit/worktree";
import type { Turn } from "./turn.ts";

/** The fields of a turn as release 0.1.0 stored it. */
interface FirstFormat {
  baselines: {
    root: string;
    at: number;
    head?: string;
    stashes: string[];
    dirty: [string, string][];
    unwatched?: string[];
  }[];
  edits: unknown;
  released: unknown;
}

/** Lets a session that was in mid-turn at an update carry on. */
export function upgraded(stored: Turn & Partial<FirstFormat>): Turn {
  const { baselines, edits: _, released: __, ...turn } = stored;
  const [first] = baselines ?? [];
  if (!baselines) return stored;
  const trees = baselines.map(({ root, head, stashes, dirty, unwatched = [] }): Snapshot["trees"][number] => ({
    root,
    files: dirty.map(([name, version]) => (version ? [name, version] : [name])),
    complete: true,
    // No reflog has this entry, so the commits since then are found without one.
    git: { head, reflog: ["unknown"], stashes, unwatched },
  }));
  // When an ended turn was last looked at was not stored, and nothing since then is known to be its agent's.
  const collectedAt = turn.ended ? Date.now() : 0;
  return { ...turn, collectedAt, snapshot: first && { root: first.root, at: first.at, trees } };
}
