import { dirname, join } from "node:path";
import { ABSENT, opaque } from "../content/content.ts";
import { type Checkout, findCheckout, worktreesOf } from "../git/checkout.ts";
import { GitError } from "../git/run.ts";
import { statOf, within } from "../paths.ts";
import type { Change, ChangeOptions, ChangeSet } from "./change.ts";
import { checkoutAt, containsHome, type Listing, listingOf, MAX_LISTED_FILES } from "./listing.ts";
import type { FileRecord, Snapshot, TreeSnapshot } from "./snapshot.ts";
import { isTouched, timesOf } from "./times.ts";
import { changesInTree } from "./tree-changes.ts";

const MAX_TREES = 256;
const TREES_AT_ONCE = 8;

/** The files that differ from a snapshot, in its checkout, in the repositories inside it, and in new worktrees. */
export async function changesSince(snapshot: Snapshot, options: ChangeOptions = {}): Promise<ChangeSet> {
  const { written = [], include = [], exclude = [] } = options;
  const rootOf = (path: string) => findCheckout(dirname(path))?.root ?? snapshot.root;
  const writtenIn = written.map((file) => ({ ...file, root: rootOf(file.path) }));
  const roots = new Set([snapshot.root, ...snapshot.trees.map(({ root }) => root), ...include]);
  for (const { root } of writtenIn) roots.add(root);

  const changes = new Map<string, Change>();
  const unseen: ChangeSet["unseen"] = [];
  async function compare(root: string): Promise<Change[]> {
    const tree = treeOf(snapshot, root);
    const here = { ...options, written: writtenIn.filter((file) => file.root === root) };
    try {
      const listing = await listingOf(root);
      for (const inner of innerRoots(listing, snapshot.at)) if (!exclude.includes(inner)) roots.add(inner);
      if (!listing.complete) unseen.push({ path: root, reason: whyIncomplete(root), cause: "other" });
      return [...(await changesInTree(tree, snapshot.at, listing, here)), ...installedSince(listing, snapshot.at)];
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      unseen.push({ path: root, reason: error.message, cause: "git" });
      return changesInTree({ root, files: [], complete: false }, snapshot.at, { names: [] }, here);
    }
  }

  // `roots` grows as repositories are found inside others.
  for (let done = 0; done < Math.min(roots.size, MAX_TREES); ) {
    const batch = [...roots].slice(done, Math.min(done + TREES_AT_ONCE, MAX_TREES));
    done += batch.length;
    // After `git init` in a tracked folder two repositories report its files, and the outer one has their past.
    for (const change of (await Promise.all(batch.map(compare))).flat())
      if (!changes.has(change.path)) changes.set(change.path, change);
  }
  // Its history went with it, so nothing says which files it had. A worktree's history stays.
  for (const { root: path, git } of snapshot.trees)
    if (git && !git.isWorktree && !statOf(path))
      unseen.push({ path, reason: "the repository was removed", cause: "other" });
  const reason = `more than ${MAX_TREES} repositories`;
  for (const path of [...roots].slice(MAX_TREES)) unseen.push({ path, reason, cause: "other" });
  return { changes: [...changes.values()], unseen };
}

/** A repository that is newer than the snapshot has the files that the snapshot noted in its folder. */
function treeOf({ trees }: Snapshot, root: string): TreeSnapshot {
  const own = trees.find((tree) => tree.root === root);
  // Once a repository is removed, the files that it vouched for are no longer known.
  if (own) return own.git && !checkoutAt(root) ? { ...own, git: undefined, complete: false } : own;
  const files = trees.flatMap((outer) =>
    outer.files.flatMap(([name, ...rest]): FileRecord[] => {
      const inner = within(root, join(outer.root, name));
      return inner ? [[inner, ...rest]] : [];
    }),
  );
  return { root, files, complete: false };
}

/** Of the repository's own worktrees only new ones count, since someone else may be working in an older one. */
function innerRoots({ checkout, repositories }: Listing, since: number): string[] {
  const worktrees = checkout ? worktreesOf(checkout) : [];
  const isNew = (worktree?: Checkout) => worktree && isTouched(join(worktree.gitDir, "commondir"), since);
  return [
    ...repositories.filter((root) => !worktrees.includes(root)),
    ...worktrees.filter((root) => isNew(checkoutAt(root))),
  ];
}

function installedSince({ root, installed }: Listing, since: number): Change[] {
  return [...installed].flatMap(([path, files]) => {
    const touched = files.find((file) => isTouched(file, since));
    return touched
      ? { path, root, before: ABSENT, after: opaque("installed", path), times: timesOf(touched, since) }
      : [];
  });
}

const whyIncomplete = (root: string): string =>
  containsHome(root) ? "the home folder is not searched" : `more than ${MAX_LISTED_FILES} files outside git`;
