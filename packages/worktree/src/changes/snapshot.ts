import { join, resolve } from "node:path";
import { type Content, type Format, MAX_FILE_BYTES, readContent } from "../content/content.ts";
import { findCheckout, worktreesOf } from "../git/checkout.ts";
import { filteredFiles, unwatchedFiles } from "../git/hidden.ts";
import { reflogMarker, stashesOf } from "../git/reflog.ts";
import { GitError } from "../git/run.ts";
import { realPath, statOf } from "../paths.ts";
import { checkoutAt, listingOf, MAX_LISTED_FILES } from "./listing.ts";

// Someone waits for a snapshot, so its work is bounded. Past a bound, the times of files stand in for their content.
const MAX_TREES = 16;
const MAX_READ = { files: 1200, bytes: 5 * MAX_FILE_BYTES };
const MAX_UNWATCHED = 1000;

/** A project's files at one moment, as plain JSON. It has hashes, and no file's content. */
export interface Snapshot {
  /** The checkout that contains the project's folder, or that folder itself outside git. */
  root: string;
  at: number;
  trees: TreeSnapshot[];
}

/** One checkout, or a folder outside git. */
export interface TreeSnapshot {
  root: string;
  /** The uncommitted files, or outside git all files. One without a version was not read. */
  files: FileRecord[];
  /** Whether `files` names them all. */
  complete: boolean;
  git?: { head?: string; reflog: string[]; stashes: string[]; unwatched: string[]; isWorktree?: boolean };
}

export type FileRecord = [name: string, version?: string, format?: Format];

export interface SnapshotOptions {
  /** Is shown each tree's uncommitted files, for a caller that wants to keep their text, and its ignored paths. */
  onFiles?(files: { path: string; content?: Content }[], ignored: string[]): void;
}

/** A snapshot of a moment at which none was taken. A comparison with it goes by git's history and by file times. */
export function snapshotAt(folder: string, at: number): Snapshot {
  const path = realPath(resolve(folder));
  return { root: findCheckout(path)?.root ?? path, at, trees: [] };
}

/** Notes the state of the checkout around `folder`, and of the repositories inside it. It writes nothing. */
export async function takeSnapshot(folder: string, options: SnapshotOptions = {}): Promise<Snapshot> {
  // File times have fractions of a millisecond, and a file saved just before must not count as saved after.
  const snapshot = snapshotAt(folder, Date.now() + 1);
  const hasRoom = allowance();
  let room = MAX_TREES;

  async function add(root: string): Promise<void> {
    room -= 1;
    try {
      const { tree, repositories } = await snapshotOfTree(root, hasRoom, options);
      snapshot.trees.push(tree);
      await Promise.all(repositories.map((inner) => room > 0 && add(inner)));
    } catch (error) {
      // The comparison asks git again, and reports the failure if it lasts.
      if (!(error instanceof GitError)) throw error;
    }
  }

  await add(snapshot.root);
  return snapshot;
}

async function snapshotOfTree(root: string, hasRoom: (size: number) => boolean, { onFiles }: SnapshotOptions) {
  const checkout = checkoutAt(root);
  const [listing, marked, reflog, stashes] = await Promise.all([
    listingOf(root),
    checkout ? unwatchedFiles(checkout) : [],
    checkout ? reflogMarker(root) : [],
    checkout ? stashesOf(root) : [],
  ]);
  const unwatched = marked.slice(0, MAX_UNWATCHED);
  // What Git LFS keeps is large, and seldom text.
  const filters = listing.filters.filter((name) => name !== "lfs");
  const names = [...new Set([...listing.names, ...unwatched, ...(await filteredFiles(root, filters))])];

  const files = names.slice(0, MAX_LISTED_FILES).map((name) => {
    const path = join(root, name);
    return { name, path, content: hasRoom(statOf(path)?.size ?? 0) ? readContent(path) : undefined };
  });
  onFiles?.(files, listing.ignored);
  const worktrees = checkout ? worktreesOf(checkout) : [];
  const tree: TreeSnapshot = {
    root,
    files: files.map(({ name, content }) => (content ? [name, content.version, content.format ?? {}] : [name])),
    complete: listing.complete && files.length === names.length,
    git: checkout && { head: listing.head, reflog, stashes, unwatched, isWorktree: worktrees.includes(root) },
  };
  // Other people or sessions work in the repository's other worktrees.
  return { tree, repositories: listing.repositories.filter((inner) => !worktrees.includes(inner)) };
}

/** Tells whether there is room to read a file of this size, and takes that room. */
function allowance(): (size: number) => boolean {
  let { files, bytes } = MAX_READ;
  return (size) => {
    if (files === 0 || size > Math.min(bytes, MAX_FILE_BYTES)) return false;
    files -= 1;
    bytes -= size;
    return true;
  };
}
