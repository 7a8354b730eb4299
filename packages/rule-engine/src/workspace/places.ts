import type { PathEffect } from "../effects/effect.ts";
import { dirname, relative, resolve } from "../paths/path.ts";
import type { Spellings } from "../patterns/path-glob.ts";
import type { Workspace } from "./workspace.ts";

export const PLACES = ["root", "home", "project", "above", "inside", "temp", "outside", "unknown"] as const;
/** Where a path lies. `above` is a folder that contains the home folder or the project. */
export type Place = (typeof PLACES)[number];

/** Where Claude Code makes its worktrees. */
const WORKTREES = ".claude/worktrees/";

/** Where a path really lies. Of the folders that contain it, the innermost decides. */
export function placeOf({ real, contents }: PathEffect, workspace: Workspace): Place {
  if (real.startsWith("…")) return "unknown";
  if (dirname(real) === real) return "root";
  const { roots, temp, caseSensitive } = workspace;
  const homes = workspace.anchors.filter(([name]) => name === "~").map(([, path]) => path);
  const isSame = (folder: string) => relative(folder, real, caseSensitive) === "";
  if (homes.some(isSame)) return "home";
  if (roots.some(isSame)) return "project";
  if ([...homes, ...roots].some((folder) => relative(real, folder, caseSensitive))) return "above";
  if (temp.some(isSame)) return contents ? "temp" : "outside";

  const depth = (folders: readonly string[]) =>
    Math.max(0, ...folders.map((folder) => (relative(folder, real, caseSensitive) ? folder.length : 0)));
  // Starting the agent in the home folder, or in `/`, does not make everything a clean-up.
  const projects = roots.filter((root) => homes.every((home) => relative(root, home, caseSensitive) === undefined));
  const [inProject, inTemp, inHome] = [depth(projects), depth(temp), depth(homes)];
  if (inProject > 0) return "inside";
  return inTemp > inHome ? "temp" : "outside";
}

export const isInProject = (path: string, { roots, caseSensitive }: Workspace): boolean =>
  roots.some((root) => relative(root, path, caseSensitive) !== undefined);

/** The ways to write a path. `folder` leads from the root to one more place that relative paths start from. */
export function spell(path: string, { roots, anchors, caseSensitive }: Workspace, folder: string): Spellings {
  const anchored = [path];
  let short = path;
  const add = (name: string, base: string) => {
    const rest = relative(base, path, caseSensitive);
    if (rest !== undefined) anchored.push(rest ? `${name}/${rest}` : name);
    return rest;
  };
  for (const root of roots) {
    const rest = add(".", root);
    if (rest && rest.length < short.length) short = rest;
    if (rest === "") short = ".";
    if (rest?.startsWith(WORKTREES)) anchored.push(rest.replace(/^(?:[^/]+\/){3}/, "./"));
    if (folder) add(".", resolve(root, folder));
  }
  for (const [name, base] of anchors) add(name, base);
  return { short, anchored, ignoreCase: !caseSensitive };
}
