// What the rules ask of git and the disk. It needs Node, and is reached through the guard's loader.

import { dirname, sep } from "node:path";
import type { Attempt } from "@reflexkit/rule-engine";
import {
  type Activity,
  authorOf,
  changesSince,
  findCheckout,
  gitLines,
  type Snapshot,
  snapshotAt,
  takeSnapshot,
  worktreesOf,
} from "@reflexkit/worktree";

export { snapshotAt, takeSnapshot };

export async function gitBranch(folder: string): Promise<string> {
  const root = findCheckout(folder)?.root;
  return (root && (await gitLines(root, ["branch", "--show-current"]))[0]) || "";
}

export async function isTracked(path: string): Promise<boolean> {
  const root = findCheckout(dirname(path))?.root;
  return root !== undefined && (await gitLines(root, ["ls-files", "--", `:(literal)${path}`])).length > 0;
}

/** The files whose content differs from the snapshot. It throws when some could not be looked at. */
export async function changedPaths(snapshot: Snapshot, incoming: boolean): Promise<string[]> {
  return (await changesIn(snapshot, incoming)).map(({ path }) => slashed(path));
}

export async function hasAgentChanged(snapshot: Snapshot, calls: readonly Activity[]): Promise<boolean> {
  return (await changesIn(snapshot, false)).some((change) => authorOf(change, calls) !== "other");
}

/**
 * The state in which a required command left the files, and the changes during its call that it cannot vouch for.
 * Its own, such as a formatter's, are not among them.
 */
export async function afterPass(attempt: Attempt, start: number, isInBackground: boolean, others: readonly Activity[]) {
  const snapshot = await takeSnapshot(attempt.root);
  // The end of a background run is heard of late, so its writes cannot be told from those that came after it.
  const distrustsAll = isInBackground || attempt.isFollowedByProgram;
  const during = distrustsAll || others.length > 0 ? await changesIn(snapshotAt(attempt.root, start), true) : [];
  const foreign = during.filter((change) =>
    distrustsAll ? !attempt.changedBefore.includes(slashed(change.path)) : authorOf(change, others) === "agent",
  );
  return { snapshot, missed: [...foreign.map(({ path }) => slashed(path)), ...attempt.changedAfter] };
}

async function changesIn(snapshot: Snapshot, incoming: boolean) {
  const checkout = findCheckout(snapshot.root);
  // Each worktree has its own history.
  const exclude = checkout ? worktreesOf(checkout) : [];
  const { changes, unseen } = await changesSince(snapshot, { incoming, exclude });
  if (unseen[0]) throw new Error(`${unseen[0].path}: ${unseen[0].reason}`);
  return changes;
}

const slashed = (path: string) => path.split(sep).join("/");
