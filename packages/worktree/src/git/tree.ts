import { ABSENT, type Content, decode, linkTo, MAX_FILE_BYTES, opaque } from "../content/content.ts";
import { gitBytes, gitFields } from "./run.ts";

/** Past this many paths, listing the whole tree is faster than matching them, and fits any command line. */
const MAX_PATHSPECS = 100;
const SUBMODULE = "160000";

/** Gives a file of a commit. Only the paths asked for are known; all others are absent. */
export type Tree = (path: string) => Content;

export async function readTree(root: string, commit: string | undefined, paths: readonly string[]): Promise<Tree> {
  if (commit === undefined || paths.length === 0) return () => ABSENT;
  const pathspecs = paths.length > MAX_PATHSPECS ? [] : paths;
  const listing = await gitFields(root, [
    "--literal-pathspecs",
    "ls-tree",
    "-r",
    "-l",
    "-z",
    commit,
    "--",
    ...pathspecs,
  ]);

  const wanted = new Set(paths);
  const contents = new Map<string, Content>();
  const blobs: { path: string; id: string; size: number; mode: string }[] = [];
  for (const entry of listing) {
    const tab = entry.indexOf("\t");
    const path = entry.slice(tab + 1);
    if (!wanted.has(path)) continue;
    const [mode = "", , id = "", size] = entry.slice(0, tab).split(/ +/);
    if (mode === SUBMODULE) contents.set(path, opaque("special", id));
    else if (Number(size) <= MAX_FILE_BYTES) blobs.push({ path, id, size: Number(size), mode });
    else contents.set(path, opaque("large", id));
  }

  if (blobs.length > 0) {
    const output = await gitBytes(root, ["cat-file", "--batch"], { input: blobs.map(({ id }) => `${id}\n`).join("") });
    let position = 0;
    for (const { path, size, mode } of blobs) {
      const start = output.indexOf("\n", position) + 1;
      const bytes = output.subarray(start, start + size);
      contents.set(path, mode === "120000" ? linkTo(bytes.toString()) : decode(bytes, mode === "100755"));
      position = start + size + 1;
    }
  }
  return (path) => contents.get(path) ?? ABSENT;
}

/** The names of the files that differ between two commits. Without `from`, all the files of `to`. */
export const namesBetween = (root: string, from: string | undefined, to: string): Promise<string[]> =>
  gitFields(
    root,
    from
      ? ["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules", from, to]
      : ["ls-tree", "-r", "-z", "--name-only", to],
  );

/** The names of the files that these commits change. Of a merge, only those that differ from all its parents. */
export async function namesIn(root: string, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const flags = ["--root", "-r", "-c", "-z", "--name-only", "--no-commit-id", "--no-renames", "--ignore-submodules"];
  return gitFields(root, ["diff-tree", "--stdin", ...flags], { input: `${commits.join("\n")}\n` });
}
