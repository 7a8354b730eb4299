import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "../paths.ts";
import type { Copy, Limits } from "./copy.ts";

// Each copy is a folder. It gets its name, `time-bytes-id`, only once it is whole, and loses it before it is removed.
const FINISHED = /^(\d+)-(\d+)-(\w+)$/;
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
  const folder = join(store, `${at}-${bytes + manifest.length + OVERHEAD_BYTES}-${copy.id}`);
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
export function pruneCopies(store: string, { maxBytes, maxAgeMs }: Limits): void {
  let total = 0;
  for (const [position, { folder, at, bytes }] of finishedIn(store).entries()) {
    total += bytes;
    if (Date.now() - at <= maxAgeMs && (total <= maxBytes || position === 0)) continue;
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
      const [, at, bytes] = FINISHED.exec(name) ?? [];
      return at ? { folder: join(store, name), at: Number(at), bytes: Number(bytes) } : [];
    })
    .sort((a, b) => b.at - a.at);
}
