import { join, resolve } from "node:path";
import type { Survey } from "../content/change.ts";
import { readContent, statOf } from "../content/content.ts";
import { type Checkout, worktreesOf } from "../git/locate.ts";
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

  const isShellChange = (path: string) =>
    (statOf(path)?.ctimeMs ?? 0) >= at && edits.every((edit) => edit.path !== path);
  const gaps: Survey["gaps"] = [];
  for (const path of folders) {
    if ((statOf(join(path, ".git", "HEAD"))?.mtimeMs ?? 0) >= at) {
      gaps.push({ path, reason: "a new repository, of which only tool edits are seen" });
      continue;
    }
    const inner = await statusOf(path).catch(() => undefined);
    if (inner?.dirty.some((name) => isShellChange(join(path, name)))) {
      gaps.push({ path, reason: "a repository of its own, of which only tool edits are seen" });
    }
  }
  return gaps;
}
