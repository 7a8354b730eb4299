import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { childrenOf, decodeNames, encodeNames } from "../names.ts";
import { statOf, within } from "../paths.ts";
import { chunksOf, isSame, readContent, type Vault } from "./content.ts";
import type { SavedFile } from "./copy.ts";
import type { StoredCopy } from "./store.ts";

/**
 * Saved paths have no link in them, so a link above one is newer, and what lies behind it is another file. Only the
 * project as a whole may have moved behind one.
 */
function isFolder(path: string, project: string): boolean {
  if (path === project || within(path, project) || dirname(path) === path)
    return fs.existsSync(encodeNames(`${path}/.`));
  return entryAt(path, project)?.isDirectory() ?? false;
}

/** What is at a saved path now. */
export function entryAt(path: string, project: string): fs.Stats | undefined {
  const stats = statOf(path);
  return stats && isFolder(dirname(path), project) ? stats : undefined;
}

/** Whether restoring the file would change anything. */
export function differs(file: SavedFile, project: string): boolean {
  const stats = entryAt(file.path, project);
  if (!stats || file.kind === "absent") return Boolean(stats) === (file.kind === "absent");
  if (file.ifMissing) return false;
  if (file.kind === "link") return !stats.isSymbolicLink() || targetOf(file.path) !== file.target;
  if (file.kind === "folder") return !stats.isDirectory();
  if (!stats.isFile() || stats.size !== file.content?.size || (stats.mode & 0o7777) !== file.mode) return true;
  return !isSame(chunksOf(file.path, 0, stats.size), file.content);
}

export const targetOf = (link: string): string => decodeNames(fs.readlinkSync(encodeNames(link), "buffer"));

/** Whether the file that the command was to unlink is still there, as it is when the user said no. */
export const wasSpared = ({ path, bornAt }: SavedFile, project: string): boolean =>
  Boolean(bornAt) && entryAt(path, project)?.birthtimeMs === bornAt;

export const isIntact = ({ content }: SavedFile, vault: Vault): boolean =>
  !content || isSame(readContent(vault, content), content);

/** The folders that must be made for these paths, also where something else stands. Outermost first. */
export function missingFolders(paths: readonly string[], project: string): string[] {
  const missing = new Set<string>();
  const check = (folder: string) => {
    if (missing.has(folder) || isFolder(folder, project) || dirname(folder) === folder) return;
    check(dirname(folder));
    missing.add(folder);
  };
  for (const folder of new Set(paths.map(dirname))) check(folder);
  return [...missing];
}

/** Puts back as many files as it can, and says why not the others. What is in their way must have been saved. */
export function putBack(files: readonly SavedFile[], copy: StoredCopy): Map<string, Error> {
  const byDepth = files.toSorted((a, b) => a.path.length - b.path.length);
  const failures = new Map<string, Error>();
  const firstLinks = new Map<string, string>();
  const attempt = (path: string, change: (stats: fs.Stats | undefined) => void) => {
    try {
      // Below a folder that could not be made, a path may lead through a link.
      const failure = failures.get(dirname(path));
      if (failure) throw failure;
      whileWritable(dirname(path), copy.project, () => change(entryAt(path, copy.project)));
    } catch (error) {
      failures.set(path, error as Error);
    }
  };

  for (const file of byDepth.filter(({ kind }) => kind !== "absent")) {
    const { path, kind, inode, content } = file;
    const identity = `${inode} ${content?.offset}`;
    attempt(path, (stats) => {
      if (stats && stats.isDirectory() !== (kind === "folder")) removeAll(path);
      // A folder that is to be private is so before its files are in it.
      if (kind === "folder") fs.mkdirSync(encodeNames(path), { recursive: true, mode: (file.mode ?? 0o777) | 0o700 });
      else putFile(file, copy, firstLinks.get(identity), stats);
      if (inode !== undefined && !firstLinks.has(identity)) firstLinks.set(identity, path);
    });
  }
  for (const { path, kind, mode } of byDepth.toReversed().filter(({ path }) => !failures.has(path))) {
    if (kind === "folder" && mode !== undefined) attempt(path, () => fs.chmodSync(encodeNames(path), mode));
    if (kind !== "absent") continue;
    attempt(path, (stats) => {
      if (stats && (!stats.isDirectory() || childrenOf(path).length === 0)) removeAll(path);
    });
  }
  return failures;
}

/** Lifts a read-only folder's protection for one change. */
function whileWritable(folder: string, project: string, change: () => void): void {
  const stats = statOf(folder);
  const isLocked = stats?.isDirectory() && !(stats.mode & 0o200) && stats.uid === process.geteuid?.();
  const mode = isLocked ? entryAt(folder, project)?.mode : undefined;
  if (mode !== undefined) fs.chmodSync(encodeNames(folder), mode | 0o200);
  try {
    change();
  } finally {
    if (mode !== undefined) fs.chmodSync(encodeNames(folder), mode);
  }
}

/** Unlike `rmSync`, it also empties read-only folders. */
function removeAll(path: string): void {
  if (statOf(path)?.isDirectory()) {
    for (const { name } of childrenOf(path)) whileWritable(path, path, () => removeAll(join(path, name)));
    fs.rmdirSync(encodeNames(path));
  } else fs.unlinkSync(encodeNames(path));
}

function putFile(file: SavedFile, vault: Vault, firstLink: string | undefined, current: fs.Stats | undefined): void {
  const { path, target, content, mode = 0o600, modifiedAt = 0 } = file;
  // Writing into a file with other hard links restores those too. Any other is replaced in one step.
  const isShared = current?.isFile() && current.ino === file.inode && current.nlink > 1;
  const name = isShared ? path : join(dirname(path), `.reflexkit-undo-${process.pid}`);
  const draft = encodeNames(name);
  try {
    if (target !== undefined) fs.symlinkSync(encodeNames(target), draft);
    else if (firstLink && !isShared) fs.linkSync(encodeNames(firstLink), draft);
    else if (content) {
      fs.writeFileSync(draft, "", { mode: 0o600, flag: isShared ? "w" : "wx" });
      for (const chunk of readContent(vault, content)) fs.appendFileSync(draft, chunk);
      fs.chmodSync(draft, mode);
      fs.utimesSync(draft, Date.now() / 1000, modifiedAt / 1000);
    }
    fs.renameSync(draft, encodeNames(path));
  } finally {
    if (!isShared && statOf(name)) removeAll(name);
  }
}
