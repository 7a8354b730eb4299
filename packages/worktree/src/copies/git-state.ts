import { gitBytes, gitFields, gitLines } from "../git/run.ts";
import { GITLINK } from "../loss/discards.ts";
import { coveringPathspecs } from "../loss/tracking.ts";
import { encodeNames } from "../names.ts";
import type { SavedCheckout, SavedRef } from "./copy.ts";

/** The refs and index entries of one checkout that are to be saved. */
export interface GitState {
  root: string;
  head: string | undefined;
  index: readonly string[];
  refs: readonly (SavedRef & { kept: readonly string[] })[];
}

export async function readIndex(root: string, names: readonly string[]): Promise<SavedCheckout["index"]> {
  if (names.length === 0) return [];
  const entries = new Map(names.map((name): [string, string[]] => [name, []]));
  const args = ["--literal-pathspecs", "ls-files", "-z", "--stage", "--", ...coveringPathspecs(names)];
  for (const line of await gitFields(root, args)) {
    const tab = line.indexOf("\t");
    entries.get(line.slice(tab + 1))?.push(line.slice(0, tab));
  }
  return [...entries];
}

export async function writeIndex(root: string, index: SavedCheckout["index"]): Promise<void> {
  // Any object's id shows how long this repository's ids are.
  const [id = ""] = await gitLines(root, ["hash-object", "--stdin"], { input: "" });
  // Mode 0 removes every stage of a name.
  const lines = index.flatMap(([name, entries]) =>
    [`0 ${"0".repeat(id.length)} 0`, ...entries].map((entry) => `${entry}\t${name}\0`),
  );
  await gitBytes(root, ["update-index", "-z", "--index-info"], { input: encodeNames(lines.join("")) });
}

/** The objects that nothing will refer to once the command has run, and that `git gc` would then remove. */
export async function packOf({ root, refs }: GitState, index: SavedCheckout["index"]): Promise<Buffer | undefined> {
  const own = refs.filter(({ commits }) => commits > 0);
  const staged = index.flatMap(([, entries]) =>
    entries.flatMap((entry) => (entry.startsWith(GITLINK) ? [] : entry.split(" ").slice(1, 2))),
  );
  if (own.length + staged.length === 0) return undefined;
  // A commit that is kept for one ref may be lost with another.
  const kept = own[0]?.kept.filter((tip) => own.every((ref) => ref.kept === own[0]?.kept || ref.kept.includes(tip)));
  const revisions = [...own.map(({ id }) => id), ...staged, ...(kept ?? []).map((tip) => `^${tip}`)];
  return gitBytes(root, ["pack-objects", "--revs", "--stdout", "--quiet"], { input: `${revisions.join("\n")}\n` });
}
