// What the rules ask of git and the disk. It needs Node, and is reached through the guard's loader.

import { dirname, join, sep } from "node:path";
import type { Attempt, Versions } from "@reflexkit/rule-engine";
import {
  ABSENT,
  type Activity,
  authorOf,
  changesSince,
  findCheckout,
  gitFields,
  gitLines,
  type Snapshot,
  snapshotAt,
  statOf,
  takeSnapshot,
  walk,
  worktreesOf,
} from "@reflexkit/worktree";

export { snapshotAt, takeSnapshot };

const MAX_WALKED = 20_000;

export async function gitBranch(folder: string): Promise<string> {
  const root = findCheckout(folder)?.root;
  return (root && (await gitLines(root, ["branch", "--show-current"]))[0]) || "";
}

export const isTracked = async (path: string): Promise<boolean> =>
  (await listed(dirname(path), "--", `:(literal)${path}`)).length > 0;

/** The files below a folder, without those that git ignores. */
export async function filesIn(folder: string): Promise<string[]> {
  if (!findCheckout(folder)) return walk(folder, MAX_WALKED).files.map(slashed);
  return listed(folder, "--cached", "--others", "--exclude-standard", "--", `:(literal)${folder}`);
}

async function listed(folder: string, ...options: string[]): Promise<string[]> {
  const root = findCheckout(folder)?.root;
  if (!root) return [];
  return (await gitFields(root, ["ls-files", "-z", ...options])).map((name) => slashed(join(root, name)));
}

/** The files whose content differs from the snapshot, by path. It throws when some could not be looked at. */
export async function changedFiles(snapshot: Snapshot, incoming: boolean): Promise<Map<string, Versions>> {
  const files = new Map<string, Versions>();
  for (const { path, before, after } of await changesIn(snapshot, incoming)) {
    const change = after.version === ABSENT.version ? "remove" : before.version === ABSENT.version ? "create" : "edit";
    files.set(slashed(path), { change, before: before.text, after: after.text });
  }
  return files;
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
  const { isFollowedByProgram, changedBefore } = attempt;
  // The disk does not say who wrote a file. People go on working beside a background run, which is more likely to
  // write a report than a tracked file.
  const sparesTracked = isInBackground || attempt.readOnly;
  const isAlone = !isFollowedByProgram && !sparesTracked && others.length === 0;
  const during = isAlone ? [] : await changesIn(snapshotAt(attempt.root, start), true);
  const tracked = new Set(sparesTracked && during.length > 0 ? await listed(attempt.root) : []);
  const missed = [...attempt.changedAfter];
  for (const change of during) {
    const path = slashed(change.path);
    // Git dates its history by the second, so a commit just before the start can pass for a change.
    if ((statOf(path)?.ctimeMs ?? Infinity) < start) continue;
    const isSuspect = isFollowedByProgram || tracked.has(path);
    if (authorOf(change, others) === "agent" || (isSuspect && !changedBefore.includes(path))) missed.push(path);
  }
  return { snapshot, missed };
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
