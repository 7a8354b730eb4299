// Files whose content on disk may differ from their commit although `git status` calls them clean.
import { join } from "node:path";
import { statOf } from "../paths.ts";
import type { Checkout } from "./checkout.ts";
import { gitFields } from "./run.ts";

/** The files that pass through one of these content filters on their way into a commit. */
export async function filteredFiles(root: string, filters: string[]): Promise<string[]> {
  const pathspecs = filters.filter((name) => /^[\w-]+$/.test(name)).map((name) => `:(attr:filter=${name})`);
  if (pathspecs.length === 0) return [];
  return gitFields(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...pathspecs]);
}

/** The files marked `assume-unchanged` or `skip-worktree`, as is done to keep local settings out of commits. */
export async function unwatchedFiles({ root, gitDir }: Checkout): Promise<string[]> {
  // A sparse checkout marks all the files that it leaves out with `skip-worktree`.
  const marks = statOf(join(gitDir, "info", "sparse-checkout")) ? "h" : "hsS";
  const entries = await gitFields(root, ["ls-files", "-z", "-v"]);
  return entries.filter((entry) => marks.includes(entry.charAt(0))).map((entry) => entry.slice(2));
}
