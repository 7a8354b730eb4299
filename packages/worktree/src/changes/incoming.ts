import { advanceBase } from "../content/compare.ts";
import { ABSENT } from "../content/content.ts";
import type { History } from "../git/history.ts";
import { readTree } from "../git/tree.ts";
import { within } from "../paths.ts";
import type { Change } from "./change.ts";

const MAX_COMMITS = 20;

/** Advances each change's `before` past what git brought in. `written` has versions that are known to be local work. */
export async function withoutIncoming(
  root: string,
  history: History,
  all: Change[],
  written: Set<string>,
): Promise<Change[]> {
  const { branches, incoming, squashes } = history;
  const files = all.map((change) => ({ name: within(root, change.path) ?? change.path, change: { ...change } }));
  const names = files.map(({ name }) => name);
  const read = (commit: string | undefined) => readTree(root, commit, names);

  // Local work stays local when a merge brings it back.
  const local = new Set(written);
  for (const commit of incoming.length + branches.length > 0 ? history.written.slice(-MAX_COMMITS) : []) {
    const tree = await read(commit);
    for (const name of names) if (tree(name) !== ABSENT) local.add(tree(name).version);
  }

  for (const commits of [...incoming, ...squashes]) {
    // The commit that concludes a squash is written here, but what it contains is not.
    const kept = squashes.includes(commits) ? written : local;
    const [from, to] = await Promise.all([read(commits.from), read(commits.to)]);
    for (const { name, change } of files) {
      const step = { from: from(name), to: to(name) };
      if (!kept.has(step.to.version)) change.before = advanceBase(change.before, step, change.after);
    }
  }

  // `git checkout <branch> -- <file>` leaves no trace but the content.
  for (const tree of await Promise.all(branches.map(read))) {
    for (const { name, change } of files) {
      const { version } = change.after;
      const isForeign = version !== ABSENT.version && version !== change.before.version && !local.has(version);
      if (isForeign && tree(name).version === version) change.before = change.after;
    }
  }
  return files.map(({ change }, index) => ({
    ...change,
    hasIncoming: change.before.version !== all[index]?.before.version,
  }));
}
