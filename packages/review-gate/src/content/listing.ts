import { type Dir, opendirSync } from "node:fs";
import { join } from "node:path";
import { gitFields } from "../git/git.ts";
import { locate } from "../git/locate.ts";

const MAX_WALKED = 20_000;
const MAX_WALKED_IGNORED = 5000;
const MIN_SHARE = 20;
const NOT_WALKED = /[\\/](\.git|node_modules|\.?venv|\.cache|__pycache__|target|dist|coverage|\.next|\.turbo)[\\/]?$/;

/** The files under a folder, with or without git. */
export async function listFiles(root: string, { ignored = false } = {}): Promise<string[]> {
  if (!locate(root)) return topmostFiles(root, MAX_WALKED);
  const list = (...flags: string[]) => gitFields(root, ["ls-files", "-z", "--others", "--exclude-standard", ...flags]);
  try {
    const names = (await Promise.all([list("--cached"), ignored ? list("--ignored", "--directory") : []])).flat();
    const paths = (isFolder: boolean) =>
      names.filter((name) => name.endsWith("/") === isFolder).map((name) => join(root, name));
    return [...paths(false), ...(ignored ? walk(paths(true), MAX_WALKED_IGNORED) : [])];
  } catch {
    return topmostFiles(root, MAX_WALKED);
  }
}

/** The topmost files of these folders. Each gets a share of the entries, so that build output hides no `secrets/`. */
export function walk(folders: string[], maxEntries: number): string[] {
  const walked = folders.filter((folder) => !NOT_WALKED.test(folder));
  const share = Math.max(maxEntries / walked.length, MIN_SHARE);
  return walked.slice(0, maxEntries / MIN_SHARE).flatMap((folder) => topmostFiles(folder, share));
}

export function topmostFiles(start: string, maxEntries: number): string[] {
  const [files, folders]: [string[], string[]] = [[], [start]];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (files.length + folders.length > maxEntries) return files;
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) files.push(path);
      else if (!NOT_WALKED.test(path)) folders.push(path);
    }
  }
  return files;
}

/** Reads no more of a huge folder than is asked for. */
function* entriesOf(path: string) {
  let folder: Dir | undefined;
  try {
    folder = opendirSync(path);
    for (let entry = folder.readSync(); entry; entry = folder.readSync()) yield entry;
  } catch {
    // A folder that cannot be read has nothing to send.
  } finally {
    folder?.closeSync();
  }
}
