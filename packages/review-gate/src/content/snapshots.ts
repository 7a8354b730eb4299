import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Store, StoreError } from "@reflexkit/session-store";
import { ABSENT, type Content, statOf } from "./content.ts";

const MAX_BYTES = 64 * 1024 * 1024;
const MAX_AGE_MS = 14 * 86_400_000;
const PRUNE_EVERY_MS = 60_000;
/** The least that a file takes on disk. */
const BLOCK_BYTES = 4096;
const OURS = /^[0-9a-f]{20}\.txt/;

/** Masked copies of files, by version. Any of them may be gone when it is asked for. */
export interface Snapshots {
  /** `clean` runs only if this version is not there yet. */
  save(content: Content, clean?: (content: Content) => Content): void;
  load(version: string | undefined): Content | undefined;
  prune(): Promise<void>;
}

export function openSnapshots(folder: string, store: Store): Snapshots {
  const pathOf = (version: string) => join(folder, `${version}.txt`);
  return {
    save(content, clean) {
      if (content.opaque || content.version === ABSENT.version) return;
      const path = pathOf(content.version);
      const draft = `${path}.${process.pid}`;
      const text = statOf(path) ? undefined : (clean?.(content) ?? content).text;
      try {
        if (text === undefined) return utimesSync(path, new Date(), new Date());
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeFileSync(draft, text, { mode: 0o600 });
        renameSync(draft, path);
      } catch (cause) {
        if (statOf(draft)) rmSync(draft, { force: true });
        throw new StoreError("io", `Cannot write to ${folder} (${Object(cause).code})`, { cause });
      }
    },
    load(version) {
      if (version === ABSENT.version) return ABSENT;
      if (!version) return undefined;
      try {
        return { version, text: readFileSync(pathOf(version), "utf8") };
      } catch {
        return undefined;
      }
    },
    async prune() {
      if (statOf(folder) && (await store.user().claim("review-prune", { ttlMs: PRUNE_EVERY_MS }))) removeOldest(folder);
    },
  };
}

function removeOldest(folder: string): void {
  const files = readdirSync(folder)
    .filter((name) => OURS.test(name))
    .map((name) => join(folder, name))
    .map((path) => ({ path, size: 0, mtimeMs: 0, ...statOf(path) }))
    .sort((a, b) => b.mtimeMs - a.mtimeMs);
  let total = 0;
  for (const { path, size, mtimeMs } of files) {
    total += Math.max(size, BLOCK_BYTES);
    if (total > MAX_BYTES || Date.now() - mtimeMs > MAX_AGE_MS) rmSync(path, { force: true });
  }
}
