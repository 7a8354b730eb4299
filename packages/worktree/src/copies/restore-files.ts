import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { statOf } from "../paths.ts";
import { chunksOf, isSame, readContent, type Vault } from "./content.ts";
import type { SavedFile } from "./copy.ts";
import { remove } from "./store.ts";

/** Whether restoring the file would change anything. */
export function differs(file: SavedFile): boolean {
  const stats = statOf(file.path);
  if (!stats || file.kind === "absent") return Boolean(stats) === (file.kind === "absent");
  if (file.ifMissing) return false;
  if (file.kind === "link") return !stats.isSymbolicLink() || fs.readlinkSync(file.path) !== file.target;
  if (file.kind === "folder") return !stats.isDirectory();
  if (!stats.isFile() || stats.size !== file.content?.size || (stats.mode & 0o7777) !== file.mode) return true;
  return !isSame(chunksOf(file.path, 0, stats.size), file.content);
}

/** Whether the file that the command was to unlink is still there, as it is when the user said no. */
export const wasSpared = ({ path, bornAt }: SavedFile): boolean =>
  Boolean(bornAt) && statOf(path)?.birthtimeMs === bornAt;

export const isIntact = ({ content }: SavedFile, vault: Vault): boolean =>
  !content || isSame(readContent(vault, content), content);

/** The folders that must be made for these files, and what stands where a folder must be. Outermost first. */
export function missingFolders(files: readonly SavedFile[]): string[] {
  const missing = new Set<string>();
  const saved = new Set(files.map(({ path }) => path));
  const check = (folder: string) => {
    if (missing.has(folder) || saved.has(folder) || leadsToFolder(folder)) return;
    check(dirname(folder));
    missing.add(folder);
  };
  for (const { path, kind } of files) if (kind !== "absent") check(dirname(path));
  return [...missing];
}

const leadsToFolder = (path: string) => fs.existsSync(path) && fs.statSync(path).isDirectory();

/** Puts the files back. What is in their way must have been saved. */
export function putBack(files: readonly SavedFile[], vault: Vault): void {
  const byDepth = files.toSorted((a, b) => a.path.length - b.path.length);
  const firstLinks = new Map<string, string>();
  for (const file of byDepth) {
    const { path, kind, inode, content } = file;
    const identity = `${inode} ${content?.offset}`;
    const stats = statOf(path);
    if (kind === "absent") continue;
    if (stats && stats.isDirectory() !== (kind === "folder")) remove(path);
    if (kind === "folder") fs.mkdirSync(path, { recursive: true });
    else putFile(file, vault, firstLinks.get(identity), stats);
    if (inode !== undefined && !firstLinks.has(identity)) firstLinks.set(identity, path);
  }
  // A folder may be one that cannot be written to, so its mode comes last.
  for (const { path, kind, mode } of byDepth.toReversed()) {
    if (kind === "folder" && mode !== undefined) fs.chmodSync(path, mode);
    if (kind !== "absent" || !statOf(path)) continue;
    if (!statOf(path)?.isDirectory() || fs.readdirSync(path).length === 0) remove(path);
  }
}

function putFile(file: SavedFile, vault: Vault, firstLink: string | undefined, current: fs.Stats | undefined): void {
  const { path, target, content, mode = 0o600, modifiedAt = 0 } = file;
  // Writing into a file with other hard links restores those too. Any other is replaced in one step.
  const isShared = current?.isFile() && current.ino === file.inode && current.nlink > 1;
  const draft = isShared ? path : join(dirname(path), `.reflexkit-undo-${process.pid}`);
  try {
    if (target !== undefined) fs.symlinkSync(target, draft);
    else if (firstLink && !isShared) fs.linkSync(firstLink, draft);
    else if (content) {
      fs.writeFileSync(draft, "", { mode: 0o600 });
      for (const chunk of readContent(vault, content)) fs.appendFileSync(draft, chunk);
      fs.chmodSync(draft, mode);
      fs.utimesSync(draft, Date.now() / 1000, modifiedAt / 1000);
    }
    fs.renameSync(draft, path);
  } finally {
    if (!isShared) remove(draft);
  }
}
