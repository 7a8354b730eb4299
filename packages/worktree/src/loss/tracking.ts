import { join, posix } from "node:path";
import { findCheckout } from "../git/checkout.ts";
import { gitBytes, gitFields } from "../git/run.ts";
import { type Status, statusOf } from "../git/status.ts";
import { isText } from "../names.ts";
import { realPath, statOf, within } from "../paths.ts";
import { hasOutputName } from "./rebuildable.ts";
import type { FileState } from "./threat.ts";

/** Git compares each file with each pathspec, so past this many it is quicker to ask about their folders. */
const MAX_PATHSPECS = 16;
const MAX_UNCOMMITTED = 1000;

/** What git knows about some paths of one checkout. Its functions take absolute paths. */
export interface Tracking {
  root: string;
  status: Status;
  /** The names of the tracked files that may differ from HEAD. */
  changed: string[];
  stateOf(path: string): FileState | "committed";
  /** Whether git stores the file through a filter, which may leave a part out, as one for notebooks does. */
  isFiltered(path: string): boolean;
  hasTracked(folder: string): boolean;
  hasUntracked(folder: string): boolean;
}

/** `names` start at the root. None stands for the whole checkout. */
export async function readTracking(root: string, names: readonly string[] = []): Promise<Tracking> {
  const pathspecs = coveringPathspecs(names).map(outputFolderOf);
  const [status, entries] = await Promise.all([
    statusOf(root, pathspecs),
    gitFields(root, ["--literal-pathspecs", "ls-files", "-z", "-v", "--", ...pathspecs]),
  ]);
  // Any other tag than H is `assume-unchanged` or `skip-worktree`, which hide a change from `git status`.
  const hidden = entries.filter((entry) => !entry.startsWith("H")).map((entry) => entry.slice(2));
  const changed = [...hidden.filter((name) => statOf(join(root, name))), ...status.modified];
  const states = new Map<string, FileState>(changed.map((name) => [name, "changed"]));
  for (const name of status.conflicted) states.set(name, "conflicted");
  for (const name of status.untracked) states.set(name, "untracked");

  // Git LFS gives back every byte.
  const filters = status.filters.filter((name) => name !== "lfs" && /^[\w-]+$/.test(name));
  const byFilter = filters.map((name) => `:(attr:filter=${name})`);
  const filtered = new Set(byFilter.length > 0 ? await gitFields(root, ["ls-files", "-z", "--", ...byFilter]) : []);

  // A large checkout has many entries, and most commands never ask about them.
  let committed: Set<string> | undefined;
  let tracked: Set<string> | undefined;
  const untracked = foldersOf([...status.untracked, ...status.repositories]);
  const nameOf = (path: string) => within(root, path) ?? "";
  return {
    root,
    status,
    changed,
    stateOf(path) {
      const name = nameOf(path);
      const known = states.get(name);
      if (known) return known;
      committed ??= new Set(entries);
      return committed.has(`H ${name}`) ? "committed" : "ignored";
    },
    isFiltered: (path) => filtered.has(nameOf(path)),
    hasTracked(folder) {
      tracked ??= foldersOf(entries.map((entry) => entry.slice(2)));
      return tracked.has(nameOf(folder));
    },
    hasUntracked: (folder) => untracked.has(nameOf(folder)),
  };
}

/** The changed and untracked files of a checkout, by name, each with its modification time. */
export interface Uncommitted {
  root: string;
  files: [name: string, modifiedAt: number][];
}

/** Undefined outside git, and where too many files have changed. Untracked files are listed as far as there is room. */
export async function uncommittedIn(folder: string): Promise<Uncommitted | undefined> {
  const root = findCheckout(realPath(folder))?.root;
  if (!root) return undefined;
  const { changed, status } = await readTracking(root);
  const names = [...changed, ...status.untracked].slice(0, MAX_UNCOMMITTED);
  if (changed.length > names.length) return undefined;
  return { root, files: names.map((name) => [name, statOf(join(root, name))?.mtimeMs ?? 0]) };
}

/** For each of these files that has nothing staged, the modification time at which git last saw it unchanged. */
export async function lastUnchanged(root: string, names: readonly string[]): Promise<Map<string, number>> {
  const pathspecs = ["--", ...coveringPathspecs(names)];
  const [listing, staged] = await Promise.all([
    gitBytes(root, ["--literal-pathspecs", "ls-files", "-z", "--debug", ...pathspecs]),
    gitFields(root, ["--literal-pathspecs", "diff-index", "--cached", "--name-only", "-z", "HEAD", ...pathspecs]),
  ]);
  const entries = listing.toString().matchAll(/([^\0]+)\0 {2}ctime.*\n {2}mtime: (\d+):(\d+)\n(?:.*\n){3}/g);
  const times = new Map<string, number>();
  for (const [, name = "", seconds, nanoseconds] of entries) {
    times.set(name, Number(seconds) * 1000 + Number(nanoseconds) / 1e6);
  }
  for (const name of staged) times.delete(name);
  return times;
}

/** A few literal pathspecs that select at least these names. */
export function coveringPathspecs(names: readonly string[]): string[] {
  const distinct = [...new Set(names)];
  if (distinct.includes("") || distinct.includes(".")) return [];
  if (!distinct.every(isText)) return coveringPathspecs(distinct.map(posix.dirname));
  return distinct.length > MAX_PATHSPECS ? coveringPathspecs(distinct.map(posix.dirname)) : distinct;
}

/** Whether a folder such as `build` is output depends on all that is in it. */
function outputFolderOf(name: string): string {
  const parts = name.split("/");
  return parts.slice(0, parts.findIndex(hasOutputName) + 1 || undefined).join("/");
}

function foldersOf(names: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const name of names) {
    for (let folder = posix.dirname(name); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  return folders;
}
