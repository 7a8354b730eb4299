import { type Dir, opendirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { statOf } from "./paths.ts";

const INSTALLED_NAMES = /^(?:node_modules|bower_components|site-packages|\.venv|\.terraform|\.tox|\.pnpm-store)$/;
const CACHE_NAMES = /^(?:\.git|\.hg|\.svn|\.jj|\.cache|__pycache__|\.next|\.nuxt|\.turbo|\.gradle)$/;

/** What a program keeps for itself is known by its name, or by the marker file that the program puts in it. */
function kindOfFolder(path: string): "installed" | "cache" | undefined {
  const has = (marker: string) => statOf(join(path, marker)) !== undefined;
  if (INSTALLED_NAMES.test(basename(path)) || has("pyvenv.cfg") || has("conda-meta")) return "installed";
  return CACHE_NAMES.test(basename(path)) || has("CACHEDIR.TAG") ? "cache" : undefined;
}

/** Gives the outermost folder below `root` that a path lies in and that is a cache or has installed packages. */
export function managedFolders(root: string) {
  type Found = { path: string; kind: "installed" | "cache" } | undefined;
  const known = new Map<string, Found>([[root, undefined]]);
  return function around(inner: string): Found {
    const path = dirname(inner);
    if (!known.has(path) && path !== inner) {
      const outer = around(path);
      const kind = outer ? undefined : kindOfFolder(path);
      known.set(path, outer ?? (kind && { path, kind }));
    }
    return known.get(path);
  };
}

export interface Walk {
  files: string[];
  /** These were not entered. */
  repositories: string[];
  installed: string[];
  complete: boolean;
}

/** The files in a folder, the topmost first, without those of caches, installed packages and other repositories. */
export function walk(start: string, maxEntries: number): Walk {
  const found: Walk = { files: [], repositories: [], installed: [], complete: true };
  const folders = [start];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (found.files.length + folders.length > maxEntries) return { ...found, complete: false };
      const path = join(folder, entry.name);
      const kind = entry.isDirectory() ? (kindOfFolder(path) ?? "folder") : "file";
      if (kind === "file") found.files.push(path);
      else if (kind === "installed") found.installed.push(path);
      else if (kind === "folder") (statOf(join(path, ".git")) ? found.repositories : folders).push(path);
    }
  }
  return found;
}

/** Reads no more of a huge folder than is asked for. */
function* entriesOf(path: string) {
  let folder: Dir | undefined;
  try {
    folder = opendirSync(path);
    for (let entry = folder.readSync(); entry; entry = folder.readSync()) yield entry;
  } catch {
    // A folder that cannot be read has no files to report.
  } finally {
    folder?.closeSync();
  }
}
