import { randomBytes } from "node:crypto";
import { closeSync, ftruncateSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Loss } from "../loss/threat.ts";
import { realPath, statOf, within } from "../paths.ts";
import { contentFile, writeContent } from "./content.ts";
import { bytesPerCopy, type Copy, type Label, type Limits, type SavedContent, type SavedFile } from "./copy.ts";
import { type GitState, packOf, readIndex } from "./git-state.ts";
import { targetOf } from "./restore-files.ts";
import { finishCopy, pruneCopies, remove, type StoredCopy, startCopy } from "./store.ts";

/** A hook that takes too long is dropped, and the command would then run with no question. */
const TIME_MS = 15_000;
/** What only makes an undo exact, or may not be lost at all, gets less. */
const OPTIONAL = { timeMs: 2000, bytes: 64 * 1024 * 1024 };

export interface Saved {
  /** Absent when none of what would be lost could be saved. */
  copy?: StoredCopy;
  /** Why some of what would be lost is not in the copy. */
  problem?: string;
}

/** A path to save, with what is to be noted about it. */
export type Wanted = Pick<SavedFile, "path" | "lost" | "ifMissing" | "ifOverwritten" | "bornAt"> & {
  required?: boolean;
  isAbsent?: boolean;
};

/** Keeps a copy of what the losses name, in the folder `store`. It changes nothing in any repository. */
export async function saveCopy(store: string, losses: readonly Loss[], label: Label, limits: Limits): Promise<Saved> {
  const lost = losses.flatMap(({ files, threat }) =>
    files.map(({ path, stats, minor }) => {
      const uncertain = threat.kind !== "git" && threat.uncertain;
      const file: Wanted = { path, lost: true, required: !uncertain && !minor };
      if (uncertain) file[threat.kind === "delete" ? "ifMissing" : "ifOverwritten"] = true;
      else if (threat.kind !== "overwrite") file.bornAt = stats.birthtimeMs;
      return { file, size: stats.size };
    }),
  );
  const certain = losses.filter(({ threat }) => threat.kind === "git" || !threat.uncertain);
  const others = certain.flatMap(({ others, threat, checkout }) =>
    others.map((path): Wanted => (threat.kind === "overwrite" || checkout ? { path } : { path, ifMissing: true })),
  );
  // Small files go first, so that one large file does not take the place of many.
  const all = [...lost.sort((a, b) => a.size - b.size).map(({ file }) => file), ...others];
  // A project can contain the store, as the home folder does.
  const realStore = realPath(store);
  const wanted = all.filter(({ path }) => !within(realStore, path));
  try {
    const saved = await writeCopy(store, wanted, gitStatesOf(losses), label, bytesPerCopy(limits));
    const { copy, problem } = saved;
    const isEmpty = copy.refs.length === 0 && !copy.files.some((file) => file.lost);
    if (isEmpty) remove(copy.folder);
    pruneCopies(store, limits);
    return isEmpty ? { problem } : saved;
  } catch (error) {
    return { problem: (error as Error).message };
  }
}

function gitStatesOf(losses: readonly Loss[]): GitState[] {
  const refs = losses.flatMap((loss) => loss.refs);
  const checkouts = losses.flatMap((loss) => loss.checkout ?? []);
  return [...new Set([...refs, ...checkouts].map(({ root }) => root))].map((root) => ({
    root,
    head: checkouts.find((checkout) => checkout.root === root)?.head,
    index: checkouts.flatMap((checkout) => (checkout.root === root ? checkout.index : [])),
    refs: refs.filter((ref) => ref.root === root),
  }));
}

export async function writeCopy(
  store: string,
  wanted: readonly Wanted[],
  states: readonly GitState[],
  label: Label,
  maxBytes: number,
): Promise<Saved & { copy: StoredCopy }> {
  const draft = new Draft(startCopy(store), maxBytes);
  try {
    for (const file of wanted) if (file.required) draft.addFile(file);
    for (const state of states) await draft.addGitState(state);
    draft.limitTo(OPTIONAL);
    for (const file of wanted) if (!file.required) draft.addFile(file);
    draft.close();
    const { files, refs, checkouts, problem, folder, key, bytes } = draft;
    const parts = { version: 1 as const, ...label, key, files: [...files.values()], refs, checkouts };
    return { copy: finishCopy(store, folder, problem ? { ...parts, partial: true } : parts, bytes), problem };
  } catch (error) {
    remove(draft.folder);
    throw error;
  }
}

/** A copy that is being written. A part that fails is left out whole. */
class Draft {
  readonly folder: string;
  readonly key = randomBytes(16).toString("hex");
  readonly files = new Map<string, SavedFile>();
  readonly refs: Copy["refs"] = [];
  readonly checkouts: Copy["checkouts"] = [];
  bytes = 0;
  problem: string | undefined;
  readonly #linked = new Map<string, SavedContent>();
  readonly #content: number;
  #contentEnd = 0;
  #maxBytes: number;
  #deadline: number;

  constructor(folder: string, maxBytes: number) {
    this.folder = folder;
    this.#content = openSync(contentFile(this), "w", 0o600);
    this.#maxBytes = maxBytes;
    this.#deadline = maxBytes === Infinity ? Infinity : Date.now() + TIME_MS;
  }

  /** Ends the content file after the last file that was written whole. */
  close(): void {
    ftruncateSync(this.#content, this.#contentEnd);
    closeSync(this.#content);
  }

  limitTo({ timeMs, bytes }: typeof OPTIONAL): void {
    this.#maxBytes = Math.min(this.#maxBytes, this.bytes + bytes);
    this.#deadline = Date.now() + timeMs;
  }

  addFile({ required, isAbsent, ...file }: Wanted): void {
    if (this.files.has(file.path) || (!required && Date.now() > this.#deadline)) return;
    try {
      this.files.set(file.path, { ...file, ...(isAbsent ? { kind: "absent" } : this.#capture(file.path)) });
    } catch (error) {
      if (required) this.problem ??= (error as Error).message;
    }
  }

  async addGitState(state: GitState): Promise<void> {
    const { root, head } = state;
    const name = `${this.checkouts.length}.pack`;
    try {
      const index = await readIndex(root, state.index);
      const pack = await packOf(state, index);
      if (pack) {
        this.#reserve(pack.length);
        writeFileSync(join(this.folder, name), pack, { mode: 0o600 });
      }
      this.checkouts.push({ root, head, index, ...(pack && { pack: name }) });
      for (const { name, id, message, commits, movedTo } of state.refs) {
        this.refs.push({ root, name, id, message, commits, movedTo });
      }
    } catch (error) {
      remove(join(this.folder, name));
      this.problem ??= (error as Error).message;
    }
  }

  #capture(path: string): Omit<SavedFile, "path"> {
    const stats = statOf(path);
    if (!stats) return { kind: "absent" };
    const mode = stats.mode & 0o7777;
    if (stats.isSymbolicLink()) return { kind: "link", target: targetOf(path) };
    if (stats.isDirectory()) return { kind: "folder", mode };
    if (!stats.isFile()) throw new Error(`${path} is no regular file`);

    const identity = `${stats.dev}:${stats.ino}`;
    let content = this.#linked.get(identity);
    if (!content) {
      this.#reserve(stats.size);
      content = writeContent(this, this.#content, this.#contentEnd, path, stats.size);
      this.#contentEnd += content.size;
      if (stats.nlink > 1) this.#linked.set(identity, content);
    }
    return { kind: "file", mode, modifiedAt: stats.mtimeMs, content, ...(stats.nlink > 1 && { inode: stats.ino }) };
  }

  #reserve(size: number): void {
    if (Date.now() > this.#deadline) throw new Error(`it takes more than ${TIME_MS / 1000} s`);
    if (this.bytes + size > this.#maxBytes) throw new Error("it is too large");
    this.bytes += size;
  }
}
