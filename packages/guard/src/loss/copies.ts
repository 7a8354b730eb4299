import { statOf } from "@reflexkit/worktree";
import { listCopies, pruneCopies, type StoredCopy, stillLost } from "@reflexkit/worktree/loss";
import { readActivity } from "../activity/log.ts";
import type { Project } from "../project.ts";
import { copiesFolder, limitsOf } from "./settings.ts";

/** Removes the copies that are past the user's limits. */
export const sweepCopies = (project: Project): void => pruneCopies(copiesFolder(project.env), limitsOf(project));

/** The copies in these folders, newest first, without those that are past the user's limits. */
export function readCopies(project: Project, folders = [copiesFolder(project.env)]): StoredCopy[] {
  const stores = [...new Set(folders)];
  for (const store of stores) pruneCopies(store, limitsOf(project));
  return stores.flatMap(listCopies).sort((a, b) => b.at - a.at);
}

/**
 * What is still lost of a copy, and the copy without the files that were saved in vain. A call that the user refused
 * has a copy too, and has lost nothing.
 */
export async function lossOf({ store }: Project, whole: StoredCopy, all: readonly StoredCopy[]) {
  const activity = whole.session && (await readActivity(store, whole.session).catch(() => {}));
  const calls = activity ? activity.calls : [];
  const later = calls.filter(({ id, start }) => start > whole.at && id !== whole.call);
  const end = calls.find(({ id }) => id === whole.call)?.end ?? later[0]?.start ?? Infinity;
  const isOverwritten = (path: string) => {
    const stats = statOf(path);
    // An archive gives a file its own, older time. Any other change is this call's only if it was made while it ran.
    return stats && (stats.mtimeMs < whole.at || Math.floor(stats.ctimeMs) <= end);
  };
  const copy = {
    ...whole,
    files: whole.files.filter(({ path, ifOverwritten }) => !ifOverwritten || isOverwritten(path)),
  };

  const { files, refs } = await stillLost(copy, all);
  // A later call found the file as it was saved, so what has changed it since was not this one.
  const lost = files.filter(
    ({ path, modifiedAt }) => !modifiedAt || !later.some(({ before }) => before[path] === modifiedAt),
  );
  return { files: lost, refs, copy };
}
