import { absorb } from "../content/compare.ts";
import { ABSENT } from "../content/content.ts";
import { type History, otherBranches } from "../git/history.ts";
import { readTree } from "../git/tree.ts";
import { within } from "../paths.ts";
import type { Edit } from "../state.ts";
import type { Change, Gap } from "./change.ts";

const MAX_COMMITS = 20;

interface Scene {
  root: string;
  head?: string;
  history: History;
  changes: Change[];
  edits: Edit[];
}

/** Moves each change's base past what git brought in, and gives the agent's commits that have left the working tree. */
export async function absorbArrivals({ root, head, history, changes, edits }: Scene): Promise<Gap[]> {
  if (changes.length === 0) return [];
  const nameOf = ({ path }: Change) => within(root, path) ?? path;
  const isOpen = ({ base, current }: Change) => base.version !== current.version;
  const read = (commit: string | undefined) => readTree(root, commit, changes.filter(isOpen).map(nameOf));
  const branches = head ? await otherBranches(root) : [];
  const committed = new Set(branches.some((tip) => history.own.includes(tip)) ? history.committed : []);
  const shelved = changes.filter((change) => !isOpen(change) && committed.has(nameOf(change)));

  // The agent's own work stays its own when a merge brings it back.
  const own = new Set(edits.map(({ after }) => after));
  for (const commit of history.arrivals.length + branches.length > 0 ? history.own.slice(-MAX_COMMITS) : []) {
    const tree = await read(commit);
    for (const change of changes) if (tree(nameOf(change)) !== ABSENT) own.add(tree(nameOf(change)).version);
  }

  for (const arrival of history.arrivals) {
    const [from, to] = await Promise.all([read(arrival.from), read(arrival.to)]);
    for (const change of changes) {
      const step = { from: from(nameOf(change)), to: to(nameOf(change)) };
      if (!own.has(step.to.version)) change.base = absorb(change.base, step, change.current);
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
  return shelved.map(({ path }) => ({ path, reason: "committed to a branch that is no longer checked out" }));
}
