import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findCheckout } from "../git/checkout.ts";
import { commitOf, gitBytes } from "../git/run.ts";
import { findLosses } from "../loss/find-losses.ts";
import { isRemote } from "../loss/refs.ts";
import { addAll } from "../loss/search.ts";
import { statOf, within } from "../paths.ts";
import type { Label, SavedCheckout, SavedFile } from "./copy.ts";
import { type GitState, readIndex, writeIndex } from "./git-state.ts";
import { differs, entryAt, isIntact, missingFolders, putBack, wasSpared } from "./restore-files.ts";
import { applyRef, isDropped, planRef, type RefStep } from "./restore-refs.ts";
import { type Wanted, writeCopy } from "./save.ts";
import { remove, type StoredCopy } from "./store.ts";

/** What an undo did. */
export interface Restored {
  files: { path: string; change: "restored" | "replaced" | "removed"; isFolder: boolean }[];
  /** `as` is the ref that now has the commits: the saved one, or a new branch. */
  refs: { name: string; as: string; id: string; message?: string | undefined }[];
  /** The files that could not be put back, each with the reason. */
  failed: { path: string; reason: string }[];
  /** The copy of what was there before, which takes the undo back. Absent when nothing was changed. */
  before?: StoredCopy;
}

/** What is still lost of a copy: not spared by the command, not the same on disk, and not restored by an undo. */
export async function stillLost(copy: StoredCopy, all: readonly StoredCopy[]) {
  const undos = all.filter(({ undoes }) => undoes === copy.id);
  const replaced = new Map(undos.flatMap(({ files }) => files.map((file) => [file.path, file])));
  const files = copy.files.filter((file) => {
    if (!file.lost || wasSpared(file, copy.project) || !differs(file, copy.project)) return false;
    // An undo that failed or was killed has left the path as it found it.
    const found = replaced.get(file.path);
    return !found || !differs(found, copy.project);
  });
  const refs = [];
  const isSettled = copy.undoes || undos.some(({ checkouts }) => checkouts.length > 0);
  for (const ref of copy.refs)
    if (!isSettled && ref.commits > 0 && (await isDropped(ref).catch(() => true))) refs.push(ref);
  return { files, refs };
}

/** Restores a copy, or only what lies at `paths`. Whatever it replaces is saved first, in a copy of its own. */
export async function restoreCopy(copy: StoredCopy, paths?: readonly string[]): Promise<Restored> {
  const { project } = copy;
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
      (changing.has(file.path) || ((paths || !wasSpared(file, project)) && differs(file, project))),
  );
  const damaged = files.find((file) => !isIntact(file, copy));
  if (damaged) throw new Error(`The saved copy of ${damaged.path} is damaged, so nothing was restored.`);
  if (files.length + steps.length === 0) return { files: [], refs: [], failed: [] };

  const wanted = withFolders(files, copy);
  const label = { project, command: `reflexkit undo ${copy.id}`, undoes: copy.id };
  const states = checkouts.map((checkout) => stateBefore(checkout, steps, onSameCommit.includes(checkout)));
  const replaced = pathsReplaced(wanted, moved, project);
  const before = await saveReplaced(dirname(copy.folder), replaced, await Promise.all(states), label);

  // A folder that is missing is only the way to its files, but one that takes the place of something is worth a line.
  const changes = wanted.map(({ path, kind }) => {
    const stats = entryAt(path, project);
    const change = kind === "absent" ? "removed" : stats ? "replaced" : "restored";
    return { path, change, isFolder: stats ? stats.isDirectory() && kind === "absent" : kind === "folder" } as const;
  });
  await restoreGit(steps, onSameCommit, before);
  const failures = putBack(wanted, copy);
  return {
    files: changes.filter(({ path }) => !failures.has(path)),
    refs: steps.map(({ ref: { name, id, message }, name: as }) => ({ name, as, id, message })),
    failed: [...failures].map(([path, { message }]) => ({ path, reason: message })),
    before,
  };
}

/** Adds the folders that the files need, with their saved modes. */
function withFolders(files: readonly SavedFile[], { files: all, project }: StoredCopy): SavedFile[] {
  const saved = new Map(all.filter(({ kind }) => kind === "folder").map((folder) => [folder.path, folder]));
  const paths = new Set(files.flatMap(({ path, kind }) => (kind === "absent" ? [] : path)));
  const missing = missingFolders([...paths], project).filter((path) => !paths.has(path));
  return [...missing.map((path): SavedFile => saved.get(path) ?? { path, kind: "folder" }), ...files];
}

async function restoreGit(steps: readonly RefStep[], checkouts: readonly SavedCheckout[], before: StoredCopy) {
  let applied = 0;
  try {
    for (const step of steps) {
      await applyRef(step);
      applied++;
    }
    for (const { root, index } of checkouts) {
      const isSame = JSON.stringify(await readIndex(root, namesIn(index))) === JSON.stringify(index);
      if (!isSame) await writeIndex(root, index);
    }
  } catch (error) {
    // Left in place, its copy would say that this undo is done.
    const isUntouched = applied === 0 && !before.files.some((file) => differs(file, before.project));
    if (isUntouched) remove(before.folder);
    const outcome = isUntouched
      ? "Nothing was restored"
      : `The undo stopped halfway, and ${before.id} is the copy from before it`;
    throw new Error(`${outcome}: ${(error as Error).message}`);
  }
}

async function planRefs(copy: StoredCopy, checkouts: readonly SavedCheckout[]): Promise<RefStep[]> {
  const steps: RefStep[] = [];
  for (const { root, pack } of checkouts) {
    if (pack) await gitBytes(root, ["unpack-objects", "-q"], { input: readFileSync(join(copy.folder, pack)) });
    // Stash entries were saved newest first, and each goes on top.
    for (const ref of copy.refs.filter((saved) => saved.root === root).reverse()) {
      // A local branch that went with its remote one brings the commits back under their own name.
      const hasTwin = isRemote(ref.name) && copy.refs.some(({ id, name }) => id === ref.id && !isRemote(name));
      const step = hasTwin ? undefined : await planRef(ref);
      if (step && !steps.some(({ name, ref: { id } }) => name === step.name && id === ref.id)) steps.push(step);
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

/** Each path that the files, and git's checkout of the `moved` ones, will take the place of. */
function pathsReplaced(files: readonly SavedFile[], moved: readonly string[], project: string): string[] {
  const paths = missingFolders(moved, project);
  const add = (path: string, replacesFolder: boolean) =>
    replacesFolder && entryAt(path, project)?.isDirectory() ? addAll(paths, path) : paths.push(path);
  // Git leaves a submodule's files alone.
  for (const path of moved) add(path, !statOf(join(path, ".git")));
  for (const { path, kind } of files) add(path, kind === "file" || kind === "link");
  return paths;
}

async function saveReplaced(store: string, paths: string[], states: GitState[], label: Label) {
  const found = paths.map((path) => ({ path, stats: entryAt(path, label.project) }));
  // Newer work that the undo replaces is the latest loss from then on. An emptied file is no work.
  const filled = found.flatMap(({ path, stats }) => (stats?.size && !stats.isDirectory() ? path : []));
  const losses = await findLosses(filled.map((path) => ({ kind: "overwrite", path })));
  const work = new Set(filled.filter((_, at) => losses[at] instanceof Error || losses[at]?.files.length));
  const wanted = found.map(
    ({ path, stats }): Wanted => ({ path, required: true, isAbsent: !stats, ...(work.has(path) && { lost: true }) }),
  );

  const { copy, problem } = await writeCopy(store, wanted, states, label, Infinity);
  if (!problem) return copy;
  remove(copy.folder);
  throw new Error(`Nothing was restored, because the files that are there now could not be saved: ${problem}`);
}
