import { lstatSync, type Stats } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { findCheckout } from "../git/checkout.ts";
import { childrenOf, encodeNames } from "../names.ts";
import { statOf } from "../paths.ts";
import { contentOf, hasOutputName, isBesideManifest, isByproduct, isMinor, isToolFolder } from "./rebuildable.ts";
import { hasOwnCommits } from "./refs.ts";
import type { FileState, Loss, Selector } from "./threat.ts";
import { readTracking, type Tracking } from "./tracking.ts";

/** More unsaved files than this are too many to save before a command runs. */
const MAX_LOST_FILES = 20_000;
const MAX_ENTRIES = 500_000;

/** A program that runs from a build's folder may keep these there. */
const BACKUPS = /^backups?$/i;
const HISTORY =
  /\/\.git\/(?:objects|refs(?!\/remotes|\/original)|packed-refs|logs|worktrees|modules|lfs|HEAD|index|config)(?:\/|$)/;
/** Locks, samples, and the notes of an operation that is under way. */
const GIT_SCRATCH = /\.(?:lock|sample)$|\/tmp_[^/]*$|\/\.git\/(?:rebase-|sequencer|gc\.|[A-Z]+_[A-Z_]+$)/;

/** What the folders above an entry say about it. */
interface Surroundings {
  tracking: Tracking | undefined;
  /** In a build's folder, nothing counts. In one that is only named like it, ignored files do not. */
  output?: "build" | "named";
}

interface Scope {
  select?: Selector | undefined;
  /** Only files in these states go. */
  states?: readonly FileState[];
  sparesRepositories?: boolean | undefined;
}

/** Adds to `loss` what would go with `path`. `top` is the folder above which names say nothing, such as the home. */
export async function search(loss: Loss, path: string, top: string, tracking: Tracking | undefined, scope: Scope) {
  const stats = existing(path);
  if (!stats) return;
  let surroundings: Surroundings = { tracking };
  for (const folder of foldersBetween(top, path)) {
    if (isToolFolder(folder)) return;
    surroundings = enter(folder, surroundings);
  }

  let entries = 0;
  const visit = async (folder: string, around: Surroundings, select: Selector | undefined): Promise<void> => {
    if (isToolFolder(folder)) return;
    const children = childrenOf(folder);
    const isRepository = folder !== around.tracking?.root && isCheckout(folder, children);
    if (isRepository && scope.sparesRepositories) return;
    // A dependency that a build has cloned is still a part of the build.
    if (around.output === "build" && !BACKUPS.test(basename(folder))) return;
    const inside = isRepository
      ? { tracking: await readTracking(folder).catch(() => undefined) }
      : enter(folder, around);
    if (basename(folder) === ".git" && !(await hasOwnCommits(folder).catch(() => true)))
      return addAll(loss.others, folder);
    if (!select && inside.output !== "build") loss.others.push(folder);

    entries += children.length;
    for (const child of children) {
      if (loss.files.length > MAX_LOST_FILES || entries > MAX_ENTRIES) loss.truncated = true;
      if (loss.truncated) return;
      const below = folder.endsWith(sep) ? folder + child.name : folder + sep + child.name;
      const choice = select?.(below, child.isFolder) ?? "take";
      try {
        if (child.isFolder && choice !== "skip") await visit(below, inside, choice === "take" ? undefined : select);
        else if (choice === "take") addFile(loss, below, inside, isRepository ? undefined : scope.states);
      } catch (error) {
        // One entry that cannot be read must not cost the others their copy.
        const { code, message } = error as NodeJS.ErrnoException;
        if (code !== "ENOENT") loss.unreadable ??= message;
      }
    }
  };
  if (stats.isDirectory()) await visit(path, surroundings, scope.select);
  else addFile(loss, path, surroundings, scope.states, stats);
}

function addFile(loss: Loss, path: string, around: Surroundings, states?: readonly FileState[], named?: Stats): void {
  const portable = path.replaceAll(sep, "/");
  const isInGitFolder = portable.includes("/.git/");
  if (isInGitFolder && GIT_SCRATCH.test(portable)) return;
  const state = HISTORY.test(portable) ? "history" : (around.tracking?.stateOf(path) ?? "unversioned");
  if (state === "committed" && !states && around.tracking?.isFiltered(path)) {
    return void loss.files.push({ path, stats: lstatSync(encodeNames(path)), state: "changed", minor: true });
  }
  // A `.git` file only points at a repository.
  if (state === "committed" || portable.endsWith("/.git")) return void loss.others.push(path);
  if (states && state !== "history" && !states.includes(state)) return;

  const stats = named ?? lstatSync(encodeNames(path));
  if (!stats.isFile() && !stats.isSymbolicLink()) return;
  const content = state === "history" ? undefined : contentOf(path, named?.isFile() ?? false);
  const file = { path, stats, state, ...(content && { content }) };
  const isOutput = around.output === "build" || (around.output === "named" && state === "ignored");
  if (isByproduct(file) || (isOutput && !content && !isInGitFolder)) return;
  loss.files.push(isMinor(file) ? { ...file, minor: true } : file);
}

function enter(folder: string, around: Surroundings): Surroundings {
  const { tracking } = around;
  if (BACKUPS.test(basename(folder))) return { tracking };
  if (around.output === "build" || folder === tracking?.root || !hasOutputName(basename(folder))) return around;
  if (folder.includes(`${sep}.git${sep}`)) return around;
  const isIgnored = tracking && !tracking.hasUntracked(folder);
  const isBuild = !tracking?.hasTracked(folder) && (isIgnored || isBesideManifest(folder));
  return { tracking, output: isBuild ? "build" : "named" };
}

const isCheckout = (folder: string, children: { name: string }[]) =>
  children.some(({ name }) => name === ".git") && findCheckout(folder)?.root === folder;

/** Unlike `statOf`, it throws where we may not look: the command may, through `sudo`. */
function existing(path: string): Stats | undefined {
  return statOf(dirname(path))?.isFile() ? undefined : lstatSync(encodeNames(path), { throwIfNoEntry: false });
}

function foldersBetween(top: string, path: string): string[] {
  const parent = dirname(path);
  return path === top || parent === top || parent === path ? [] : [...foldersBetween(top, parent), parent];
}

export function addAll(paths: string[], folder: string): void {
  paths.push(folder);
  for (const child of childrenOf(folder)) {
    if (child.isFolder) addAll(paths, join(folder, child.name));
    else paths.push(join(folder, child.name));
  }
}
