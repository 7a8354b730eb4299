import { lstatSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { encodeNames } from "./names.ts";

/** Resolves symbolic links as far as the path exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** The path from `folder` with forward slashes, or undefined if it lies elsewhere. Both must be normalised. */
export function within(folder: string, path: string): string | undefined {
  const prefix = folder.endsWith(sep) ? folder : folder + sep;
  return path.startsWith(prefix) ? path.slice(prefix.length).replaceAll(sep, "/") : undefined;
}

/** `lstat`, with undefined for a path that does not exist or cannot be reached. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(encodeNames(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
