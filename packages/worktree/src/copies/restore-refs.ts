import { findCheckout } from "../git/checkout.ts";
import { gitBytes, gitFields } from "../git/run.ts";
import { countCommits, isRemote, readRefs, readStash, STASH } from "../loss/refs.ts";
import { encodeNames } from "../names.ts";
import type { SavedRef } from "./copy.ts";

/** One change to a repository's refs that an undo makes. */
export interface RefStep {
  ref: SavedRef;
  /** The ref that gets the saved commit: its own, or a new branch where its own has commits that it would lose. */
  name: string;
  /** Set when a ref is moved back. `files` are those that change with it, because it is checked out. */
  from?: { id: string; commits: number; kept: string[]; files?: string[] };
}

/** Whether the ref no longer has the saved commits. */
export async function isDropped({ root, name, id }: SavedRef): Promise<boolean> {
  if (!findCheckout(root)) return false;
  if (name === STASH) return !(await readStash(root)).some((entry) => entry.id === id);
  const { ids } = await readRefs(root);
  const current = ids.get(name);
  // Counting fails where git has already pruned the commit.
  return !current || (await countCommits(root, id, [current]).catch(() => 1)) > 0;
}

/** The saved commit must be in the repository. */
export async function planRef(ref: SavedRef): Promise<RefStep | undefined> {
  const { root, name, id } = ref;
  const { ids, head, elsewhere } = await readRefs(root);
  const current = ids.get(name);
  if (current === id) return undefined;
  if (name === STASH) return (await isDropped(ref)) ? { ref, name } : undefined;
  if (!current && name !== "HEAD" && !isRemote(name)) return { ref, name };

  if (current && !elsewhere.has(name) && !isRemote(name)) {
    const kept = [id, ...[...ids].flatMap(([other, tip]) => (other === name ? [] : tip))];
    const commits = await countCommits(root, current, kept);
    if (commits === 0 || current === ref.movedTo) {
      const files =
        name === head ? await gitFields(root, ["diff-tree", "-r", "--name-only", "-z", current, id]) : undefined;
      return { ref, name, from: { id: current, commits, kept, files } };
    }
  }
  if (ref.commits === 0 || !(await isDropped(ref)) || [...ids.values()].includes(id)) return undefined;
  return { ref, name: `refs/heads/${name.replace(/^refs\/(?:remotes\/[^/]+|\w+)\//, "")}-restored-${id.slice(0, 7)}` };
}

export async function applyRef({ ref: { root, id, message }, name, from }: RefStep): Promise<void> {
  if (from?.files) {
    // With these entries as the present commit has them, the two-way merge touches only files that the commits differ in.
    const input = encodeNames(from.files.join("\0"));
    const paths = ["--pathspec-from-file=-", "--pathspec-file-nul"];
    if (input) await gitBytes(root, ["--literal-pathspecs", "reset", "--quiet", from.id, ...paths], { input });
    await gitBytes(root, ["read-tree", "--reset", "-u", from.id, id]);
  }
  const expected = name === STASH ? [] : [from?.id ?? ""];
  const reflog = ["--create-reflog", "-m", message || "reflexkit undo"];
  await gitBytes(root, ["update-ref", "--no-deref", ...reflog, name, id, ...expected]);
}
