import { ABSENT, similarity } from "@reflexkit/worktree";
import type { Change } from "./change.ts";

export const MIN_RENAME_SIMILARITY = 0.5;
const MAX_PAIRS = 2500;

/** Joins a deleted file with the new one that has its content, so that only the difference is reviewed. */
export function pairRenames(changes: Change[]): Change[] {
  const deleted = changes.filter(({ after }) => after.version === ABSENT.version);
  const created = changes.filter(({ before }) => before.version === ABSENT.version);
  const mayCompare = deleted.length * created.length <= MAX_PAIRS;
  const unpaired = new Set(deleted);
  const renamed = new Map<Change, Change>();
  for (const change of created) {
    const { version, text } = change.after;
    const source =
      [...unpaired].find(({ before }) => before.version === version) ??
      [...unpaired].find(({ before }) => mayCompare && similarity(before.text, text) >= MIN_RENAME_SIMILARITY);
    if (!source) continue;
    unpaired.delete(source);
    renamed.set(change, { ...change, before: source.before, committed: source.committed, renamedFrom: source.path });
  }
  return changes
    .filter((change) => change.after.version !== ABSENT.version || unpaired.has(change))
    .map((change) => renamed.get(change) ?? change);
}
