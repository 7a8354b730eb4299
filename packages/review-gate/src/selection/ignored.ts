import { dirname, join } from "node:path";
import { findCheckout, gitFields, within } from "@reflexkit/worktree";
import picomatch from "picomatch/posix.js";
import type { Context } from "../context.ts";

/** Gives a test for whether the setting `ignore` matches a path, which lies in the checkout at `root`. */
export function ignoredBySetting({ settings, project }: Context): (root: string, path: string) => boolean {
  const globs = settings.ignore
    .map((glob) => glob.replace(/^\.?\/|\/$/g, ""))
    .filter(Boolean)
    .flatMap((glob) => (glob.includes("/") ? [glob] : [glob, `**/${glob}`]))
    .flatMap((glob) => [glob, `${glob}/**`]);
  const matches = picomatch(globs, { dot: true, nonegate: true });
  return (root, path) => [root, project].some((folder) => matches(within(folder, path) ?? ""));
}

export type GitLabel = "ignored" | "generated" | "vendored";

/** What `.gitignore` and the `linguist-` attributes say about these files, in whichever checkout each lies. */
export async function gitLabels(paths: readonly string[]): Promise<Map<string, GitLabel>> {
  const roots = new Map<string, string | undefined>();
  const inputs = new Map<string, string>();
  for (const path of paths) {
    const folder = dirname(path);
    if (!roots.has(folder)) roots.set(folder, findCheckout(folder)?.root);
    const root = roots.get(folder);
    // The prefix keeps a leading colon from being read as pathspec magic.
    if (root) inputs.set(root, `${inputs.get(root) ?? ""}./${within(root, path)}\0`);
  }

  const labels = new Map<string, GitLabel>();
  for (const [root, input] of inputs) {
    // Git refuses all the paths when one lies behind a link.
    const ask = (...args: string[]) => gitFields(root, [...args, "-z", "--stdin"], { input }).catch((): string[] => []);
    const [ignored, attributes] = await Promise.all([
      ask("check-ignore"),
      ask("check-attr", "linguist-generated", "linguist-vendored"),
    ]);
    for (let index = 0; index < attributes.length; index += 3) {
      const [name = "", attribute, value = ""] = attributes.slice(index, index + 3);
      if (/^(set|true)$/.test(value))
        labels.set(join(root, name), attribute === "linguist-vendored" ? "vendored" : "generated");
    }
    for (const name of ignored) labels.set(join(root, name), "ignored");
  }
  return labels;
}
