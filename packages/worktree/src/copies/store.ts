import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "../paths.ts";
import { bytesPerCopy, type Copy, isPrecaution, type Limits } from "./copy.ts";

// Each copy is a folder. It gets its name, `time-bytes-id`, only once it is whole, and loses it before it is removed.
const FINISHED = /^(\d+)-(\d+)-\w+(-precaution)?$/;
const UNFINISHED = /^unfinished-(\d+)-/;
const ABANDONED_AFTER_MS = 10 * 60_000;
/** A folder and two files take at least three blocks of a disk. */
const OVERHEAD_BYTES = 3 * 4096;
const MANIFEST = "copy.json";

export interface StoredCopy extends Copy {
  folder: string;
}

/** Makes the folder into which a new copy is written. */
export function startCopy(store: string): string {
  mkdirSync(store, { recursive: true, mode: 0o700 });
  chmodSync(store, 0o700);
  // For a store that lies in a repository, such as one of dotfiles.
  writeFileSync(join(store, ".gitignore"), "*\n", { mode: 0o600 });
  const folder = unfinishedIn(store);
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}

export function finishCopy(store: string, draft: string, parts: Omit<Copy, "id" | "at">, bytes: number): StoredCopy {
  // No two copies share a time, which is their order.
  const at = Math.max(Date.now(), (finishedIn(store)[0]?.at ?? 0) + 1);
  const copy = { ...parts, id: randomBytes(3).toString("hex"), at };
  const manifest = JSON.stringify(copy);
  writeFileSync(join(draft, MANIFEST), manifest, { mode: 0o600 });
  const isCertain = copy.undoes || copy.refs.length > 0 || !copy.files.every(isPrecaution);
  const size = bytes + manifest.length + OVERHEAD_BYTES;
  const folder = join(store, `${at}-${size}-${copy.id}${isCertain ? "" : "-precaution"}`);
  renameSync(draft, folder);
  return { ...copy, folder };
}

/** Newest first. */
export function listCopies(store: string): StoredCopy[] {
  return finishedIn(store).flatMap(({ folder }) => {
    try {
      const copy: Copy = JSON.parse(readFileSync(join(folder, MANIFEST), "utf8"));
      return copy.version === 1 ? { ...copy, folder } : [];
    } catch {
      // Another process has just removed it, or the power failed before it reached the disk.
      return [];
    }
  });
}

/** Removes the copies that are too old, then the oldest ones until the rest fit, and what a killed process left. */
export function pruneCopies(store: string, limits: Limits): void {
  let [total, precautions] = [0, 0];
  for (const [position, { folder, at, bytes, precaution }] of finishedIn(store).entries()) {
    // Copies of what may never have been lost share the room of one, so that they cannot push out the others.
    if (precaution) precautions += bytes;
    const isSurplus = precaution && precautions > bytesPerCopy(limits) && precautions > bytes;
    if (!isSurplus) total += bytes;
    if (Date.now() - at <= limits.maxAgeMs && !isSurplus && (total <= limits.maxBytes || position === 0)) continue;
    const doomed = unfinishedIn(store);
    try {
      renameSync(folder, doomed);
    } catch {
      continue;
    }
    remove(doomed);
  }
  for (const name of namesIn(store)) {
    if (Date.now() - Number(UNFINISHED.exec(name)?.[1]) > ABANDONED_AFTER_MS) remove(join(store, name));
  }
}

export const remove = (path: string): void => rmSync(path, { recursive: true, force: true });

const unfinishedIn = (store: string) => join(store, `unfinished-${Date.now()}-${randomBytes(4).toString("hex")}`);

const namesIn = (store: string) => (statOf(store) ? readdirSync(store) : []);

function finishedIn(store: string) {
  return namesIn(store)
    .flatMap((name) => {
      const [, at, bytes, precaution] = FINISHED.exec(name) ?? [];
      return at ? { folder: join(store, name), at: Number(at), bytes: Number(bytes), precaution } : [];
    })
    .sort((a, b) => b.at - a.at);
}
