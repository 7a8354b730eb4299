import { ABSENT, type Content, decode, MAX_FILE_BYTES, opaque } from "../content/content.ts";
import { gitBytes, gitFields } from "./git.ts";

/** Past this many paths, listing the whole tree is faster than matching them, and fits any command line. */
const MAX_PATHSPECS = 100;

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
  const blobs: { path: string; id: string; size: number }[] = [];
  for (const entry of listing) {
    const tab = entry.indexOf("\t");
    const path = entry.slice(tab + 1);
    if (!wanted.has(path)) continue;
    const [mode = "", , id = "", size] = entry.slice(0, tab).split(/ +/);
    if (!mode.startsWith("100")) contents.set(path, opaque("special", id));
    else if (Number(size) <= MAX_FILE_BYTES) blobs.push({ path, id, size: Number(size) });
    else contents.set(path, opaque("large", id));
  }

  if (blobs.length > 0) {
    const output = await gitBytes(root, ["cat-file", "--batch"], { input: blobs.map(({ id }) => `${id}\n`).join("") });
    let position = 0;
    for (const { path, size } of blobs) {
      const start = output.indexOf("\n", position) + 1;
      contents.set(path, decode(output.subarray(start, start + size)));
      position = start + size + 1;
    }
  }
  return (path) => contents.get(path) ?? ABSENT;
}
