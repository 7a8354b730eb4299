import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { realPath, statOf } from "../paths.ts";

/** A working tree of a git repository. */
export interface Checkout {
  root: string;
  gitDir: string;
  /** The git folder that all worktrees of the repository share. */
  commonDir: string;
  /** The repository's main checkout. */
  main: string;
}

/** Finds the checkout that contains an absolute path, without starting git. */
export function findCheckout(folder: string): Checkout | undefined {
  const dotGit = join(folder, ".git");
  const pointer = /^gitdir: (.+)/.exec(readOrEmpty(dotGit))?.[1];
  const gitDir = pointer ? resolve(folder, pointer) : dotGit;
  if (!readOrEmpty(join(gitDir, "HEAD"))) {
    const parent = dirname(folder);
    // A repository of dotfiles does not make all of the home folder one project.
    return parent === folder || parent === realPath(homedir()) ? undefined : findCheckout(parent);
  }

  const commonDir = realPath(resolve(gitDir, readOrEmpty(join(gitDir, "commondir")).trim()));
  const main = basename(commonDir) === ".git" ? dirname(commonDir) : commonDir;
  return { root: folder, gitDir, commonDir, main };
}

/** The roots of the repository's linked worktrees. */
export function worktreesOf({ commonDir }: Checkout): string[] {
  const folder = join(commonDir, "worktrees");
  if (!statOf(folder)) return [];
  return readdirSync(folder).flatMap((name) => {
    const dotGit = readOrEmpty(join(folder, name, "gitdir")).trim();
    return dotGit ? [realPath(dirname(resolve(folder, name, dotGit)))] : [];
  });
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
