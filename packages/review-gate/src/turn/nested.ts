import { basename, join, resolve } from "node:path";
import type { Survey } from "../content/change.ts";
import { readContent, statOf } from "../content/content.ts";
import { type Checkout, locate, worktreesOf } from "../git/locate.ts";
import { type Status, statusOf } from "../git/status.ts";
import type { Edit } from "../state.ts";

/** Each costs a `git status` at every stop. */
const MAX_REPOSITORIES = 32;

/** Submodules and nested repositories that a shell has made or changed since `at`. They have no baseline. */
export async function unseenRepositories(
  checkout: Checkout,
  status: Status,
  at: number,
  edits: Edit[],
): Promise<Survey["gaps"]> {
  const { root } = checkout;
  // A worktree of this repository is reviewed as a checkout of its own.
  const worktrees = worktreesOf(checkout);
  const submodules = [...readContent(join(root, ".gitmodules")).text.matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm)];
  const folders = [...status.repositories, ...submodules.map(([, name = ""]) => name)]
    .map((name) => resolve(root, name))
    .filter((folder) => folder.startsWith(root) && folder !== root && statOf(join(folder, ".git")))
    .filter((folder) => !worktrees.includes(folder))
    .slice(0, MAX_REPOSITORIES);

  const gaps: Survey["gaps"] = [];
  for (const path of folders) {
    if ((statOf(join(path, ".git", "HEAD"))?.mtimeMs ?? 0) >= at) {
      gaps.push({ path, reason: "a new repository, of which only tool edits are seen" });
      continue;
    }
    if (await hasShellChange(path, at, edits)) {
      gaps.push({ path, reason: "a repository of its own, of which only tool edits are seen" });
    }
  }
  return gaps;
}

/** Older worktrees that a shell has changed. Others work there too, so one of the agent's commands must name it. */
export async function unseenWorktrees(
  roots: string[],
  commands: readonly string[],
  at: number,
  edits: Edit[],
): Promise<Survey["gaps"]> {
  const words = new Set(commands.flatMap((command) => command.split(/[^\p{L}\p{N}_.+@-]+/u)));
  const isNamed = (root: string) => words.has(basename(root)) || commands.some((command) => command.includes(root));
  const gaps: Survey["gaps"] = [];
  for (const path of roots.filter(isNamed).slice(0, MAX_REPOSITORIES)) {
    const checkout = locate(path);
    if (checkout?.root !== path) continue;
    // A commit leaves nothing uncommitted to go by. Where tools have edited, it is most likely of their work.
    const committed = (statOf(join(checkout.gitDir, "COMMIT_EDITMSG"))?.mtimeMs ?? 0) >= at;
    if ((committed && edits.every(({ root }) => root !== path)) || (await hasShellChange(path, at, edits)))
      gaps.push({ path, reason: "another worktree, of which only tool edits are seen" });
  }
  return gaps;
}

async function hasShellChange(root: string, at: number, edits: Edit[]): Promise<boolean> {
  const status = await statusOf(root).catch(() => undefined);
  return (status?.dirty ?? [])
    .map((name) => join(root, name))
    .some((path) => (statOf(path)?.ctimeMs ?? 0) >= at && edits.every((edit) => edit.path !== path));
}
