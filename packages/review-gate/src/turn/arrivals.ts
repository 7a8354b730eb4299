import type { Change } from "../content/change.ts";
import { absorb } from "../content/compare.ts";
import { ABSENT } from "../content/content.ts";
import type { History } from "../git/history.ts";
import { readTree } from "../git/tree.ts";
import { within } from "../paths.ts";
import type { Edit } from "../state.ts";

const MAX_COMMITS = 20;

/** Moves each change's base past what git brought in. */
export async function absorbArrivals(root: string, history: History, changes: Change[], edits: Edit[]): Promise<void> {
  const { branches } = history;
  const nameOf = ({ path }: Change) => within(root, path) ?? path;
  const isOpen = ({ base, current }: Change) => base.version !== current.version;
  const read = (commit: string | undefined) => readTree(root, commit, changes.filter(isOpen).map(nameOf));

  // The agent's own work stays its own when a merge brings it back.
  const edited = new Set(edits.map(({ after }) => after));
  const own = new Set(edited);
  for (const commit of history.arrivals.length + branches.length > 0 ? history.own.slice(-MAX_COMMITS) : []) {
    const tree = await read(commit);
    for (const change of changes) if (tree(nameOf(change)) !== ABSENT) own.add(tree(nameOf(change)).version);
  }

  for (const arrival of [...history.arrivals, ...history.squashes]) {
    // The commit that concludes a squash is the agent's, but what it holds is not.
    const kept = history.squashes.includes(arrival) ? edited : own;
    const [from, to] = await Promise.all([read(arrival.from), read(arrival.to)]);
    for (const change of changes) {
      const step = { from: from(nameOf(change)), to: to(nameOf(change)) };
      if (!kept.has(step.to.version)) change.base = absorb(change.base, step, change.current);
    }
  }

  // `git checkout <branch> -- <file>` leaves no trace but the content.
  for (const tree of await Promise.all(branches.map(read))) {
    for (const change of changes) {
      const { version } = change.current;
      if (version !== ABSENT.version && !own.has(version) && tree(nameOf(change)).version === version)
        change.base = change.current;
    }
  }
}
