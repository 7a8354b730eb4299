import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findCheckout } from "../git/checkout.ts";
import { commitOf, gitBytes } from "../git/run.ts";
import { findLosses } from "../loss/find-losses.ts";
import { addAll } from "../loss/search.ts";
import { statOf, within } from "../paths.ts";
import type { Label, SavedCheckout, SavedFile } from "./copy.ts";
import { type GitState, readIndex, writeIndex } from "./git-state.ts";
import { differs, isIntact, missingFolders, putBack, wasSpared } from "./restore-files.ts";
import { applyRef, isDropped, planRef, type RefStep } from "./restore-refs.ts";
import { type Wanted, writeCopy } from "./save.ts";
import { remove, type StoredCopy } from "./store.ts";

/** What an undo did. */
export interface Restored {
  files: { path: string; change: "restored" | "replaced" | "removed"; isFolder: boolean }[];
  /** `as` is the ref that now has the commits: the saved one, or a new branch. */
  refs: { name: string; as: string; id: string; message?: string | undefined }[];
  /** The copy of what was there before, which takes the undo back. Absent when nothing was changed. */
  before?: StoredCopy;
}

/** What is still lost of a copy: not spared by the command, not the same on disk, and not restored by an undo. */
export async function stillLost(copy: StoredCopy, all: readonly StoredCopy[]) {
  const undos = all.filter(({ undoes }) => undoes === copy.id);
  const restored = new Set(undos.flatMap(({ files }) => files.map(({ path }) => path)));
  const files = copy.files.filter((file) => file.lost && !restored.has(file.path) && !wasSpared(file) && differs(file));
  const refs = [];
  const isSettled = copy.undoes || undos.some(({ checkouts }) => checkouts.length > 0);
  for (const ref of copy.refs) if (!isSettled && ref.commits > 0 && (await isDropped(ref))) refs.push(ref);
  return { files, refs };
}

/** Restores a copy, or only what lies at `paths`. Whatever it replaces is saved first, in a copy of its own. */
export async function restoreCopy(copy: StoredCopy, paths?: readonly string[]): Promise<Restored> {
  const isChosen = ({ path }: SavedFile) => paths?.some((chosen) => chosen === path || within(chosen, path)) ?? true;
  const checkouts = paths ? [] : copy.checkouts.filter(({ root }) => findCheckout(root)?.root === root);
  const steps = await planRefs(copy, checkouts);
  const moved = steps.flatMap(({ ref, from }) => from?.files?.map((name) => join(ref.root, name)) ?? []);
  const onSameCommit: SavedCheckout[] = [];
  for (const checkout of checkouts) {
    const step = steps.find(({ ref, from }) => ref.root === checkout.root && from?.files);
    if (checkout.head === (step?.ref.id ?? (await commitOf(checkout.root, "HEAD")))) onSameCommit.push(checkout);
  }

  // A committed file from another commit would only look like a change. A chosen path is restored in any case.
  const isExact = checkouts.every((checkout) => !checkout.head || onSameCommit.includes(checkout));
  const changing = new Set(moved);
  const files = copy.files.filter(
    (file) =>
      isChosen(file) &&
      (file.lost || file.ifMissing || isExact) &&
      (changing.has(file.path) || ((paths || !wasSpared(file)) && differs(file))),
  );
  const damaged = files.find((file) => !isIntact(file, copy));
  if (damaged) throw new Error(`The saved copy of ${damaged.path} is damaged, so nothing was restored.`);
  if (files.length + steps.length === 0) return { files: [], refs: [] };

  const folders = missingFolders(files).map((path): SavedFile => ({ path, kind: "folder" }));
  const label = { project: copy.project, command: `reflexkit undo ${copy.id}`, undoes: copy.id };
  const states = checkouts.map((checkout) => stateBefore(checkout, steps, onSameCommit.includes(checkout)));
  const before = await saveReplaced(
    dirname(copy.folder),
    [...folders, ...files],
    moved,
    await Promise.all(states),
    label,
  );

  const changes = files.map(({ path, kind }) => {
    const change = kind === "absent" ? "removed" : statOf(path) ? "replaced" : "restored";
    return { path, change, isFolder: kind === "folder" || Boolean(statOf(path)?.isDirectory()) } as const;
  });
  for (const step of steps) await applyRef(step);
  for (const { root, head = "", index } of onSameCommit) {
    const isSame = JSON.stringify(await readIndex(root, namesIn(index))) === JSON.stringify(index);
    if (!isSame) await writeIndex(root, index, head.length || 40);
  }
  putBack([...folders, ...files], copy);
  const refs = steps.map(({ ref: { name, id, message }, name: as }) => ({ name, as, id, message }));
  return { files: changes, refs, before };
}

async function planRefs(copy: StoredCopy, checkouts: readonly SavedCheckout[]): Promise<RefStep[]> {
  const steps: RefStep[] = [];
  for (const { root, pack } of checkouts) {
    if (pack) await gitBytes(root, ["unpack-objects", "-q"], { input: readFileSync(join(copy.folder, pack)) });
    // Stash entries were saved newest first, and each goes on top.
    for (const ref of copy.refs.filter((saved) => saved.root === root).reverse()) {
      const step = await planRef(ref);
      if (step) steps.push(step);
    }
  }
  return steps;
}

const namesIn = (index: SavedCheckout["index"]) => index.map(([name]) => name);

async function stateBefore({ root, index }: SavedCheckout, steps: RefStep[], setsIndex: boolean): Promise<GitState> {
  const own = steps.filter(({ ref }) => ref.root === root);
  return {
    root,
    head: await commitOf(root, "HEAD"),
    index: [...(setsIndex ? namesIn(index) : []), ...own.flatMap(({ from }) => from?.files ?? [])],
    refs: own.flatMap(({ ref, name, from }) => (from ? { root, name, ...from, movedTo: ref.id } : [])),
  };
}

async function saveReplaced(store: string, files: SavedFile[], moved: string[], states: GitState[], label: Label) {
  const paths = [...moved];
  for (const { path, kind } of files) {
    const replacesFolder = (kind === "file" || kind === "link") && statOf(path)?.isDirectory();
    if (replacesFolder) addAll(paths, path);
    else paths.push(path);
  }
  // Newer work that the undo replaces is the latest loss from then on. An emptied file is no work.
  const filled = paths.filter((path) => statOf(path)?.isDirectory() === false && statOf(path)?.size);
  const losses = await findLosses(filled.map((path) => ({ kind: "overwrite", path })));
  const work = new Set(filled.filter((_, at) => losses[at] instanceof Error || losses[at]?.files.length));
  const wanted = paths.map((path): Wanted => ({ path, required: true, ...(work.has(path) && { lost: true }) }));

  const { copy, problem } = await writeCopy(store, wanted, states, label, Infinity);
  if (!problem) return copy;
  remove(copy.folder);
  throw new Error(`Nothing was restored, because the files that are there now could not be saved: ${problem}`);
}
