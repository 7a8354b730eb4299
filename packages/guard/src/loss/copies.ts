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

/** What is still lost of a copy. A call that the user refused has a copy too, and has lost nothing. */
export async function lossOf({ store }: Project, copy: StoredCopy, all: readonly StoredCopy[]) {
  const { files, refs } = await stillLost(copy, all);
  const activity = copy.session && files.length > 0 && (await readActivity(store, copy.session).catch(() => {}));
  const later = activity ? activity.calls.filter(({ id, start }) => start > copy.at && id !== copy.call) : [];
  // A later call found the file as it was saved, so what has changed it since was not this one.
  const lost = files.filter(
    ({ path, modifiedAt }) => !modifiedAt || !later.some(({ before }) => before[path] === modifiedAt),
  );
  return { files: lost, refs };
}
