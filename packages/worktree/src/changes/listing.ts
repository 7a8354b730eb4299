import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { readContent } from "../content/content.ts";
import { type Checkout, findCheckout } from "../git/checkout.ts";
import { statusOf } from "../git/status.ts";
import { realPath, statOf, within } from "../paths.ts";
import { managedFolders, walk } from "../walk.ts";

export const MAX_LISTED_FILES = 12_000;

/** What git cannot vouch for in one checkout, or in a folder outside git. */
export interface Listing {
  root: string;
  checkout?: Checkout;
  head?: string;
  /** The names of the uncommitted files, the tracked ones first. Outside git, those of all files. */
  names: string[];
  complete: boolean;
  /** The roots of submodules and nested repositories. */
  repositories: string[];
  /** Folders of installed packages that git does not ignore, each with the paths whose times show a change in it. */
  installed: Map<string, string[]>;
  /** The paths that git ignores. Those of folders end with a separator. */
  ignored: string[];
  filters: string[];
}

/** The checkout whose root this is. */
export function checkoutAt(root: string): Checkout | undefined {
  const checkout = findCheckout(root);
  return checkout?.root === root ? checkout : undefined;
}

/** Every program writes somewhere in the home folder, all the time, so it is never compared as a whole. */
export const containsHome = (root: string): boolean => within(root, join(realPath(homedir()), "file")) !== undefined;

export async function listingOf(root: string): Promise<Listing> {
  const checkout = checkoutAt(root);
  if (!checkout) return folderListing(root);
  const status = await statusOf(root);
  const managed = managedFolders(root);
  const names = [...status.modified];
  const installed = new Map<string, string[]>();
  for (const name of status.untracked) {
    const path = join(root, name);
    const folder = managed(path);
    if (!folder) names.push(name);
    else if (installed.has(folder.path)) installed.get(folder.path)?.push(path);
    else if (folder.kind === "installed") installed.set(folder.path, [path]);
  }
  const submodules = [...readContent(join(root, ".gitmodules")).text.matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm)];
  // A repository that only gathers others lists them in its .gitignore.
  const repositories = [...status.repositories, ...submodules.map(([, name = ""]) => name), ...status.ignoredFolders]
    .map((name) => resolve(root, name))
    .filter((path) => statOf(join(path, ".git")) && within(root, realPath(path)) && !managed(path));
  const ignored = [...status.ignored, ...status.ignoredFolders].map((name) => join(root, name));
  const { head, filters } = status;
  return { root, checkout, head, names, complete: true, repositories, installed, ignored, filters };
}

function folderListing(root: string): Listing {
  const { files, repositories, installed, complete } = walk(root, containsHome(root) ? 0 : MAX_LISTED_FILES);
  const names = files.flatMap((path) => within(root, path) ?? []);
  const folders = new Map(installed.map((path) => [path, [path]]));
  return { root, names, complete, repositories, installed: folders, ignored: [], filters: [] };
}
