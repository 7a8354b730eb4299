import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { StoreError } from "@reflexkit/session-store";
import { ABSENT, type Content, statOf } from "@reflexkit/worktree";
import type { Context } from "../context.ts";
import { restoreLines, tagged } from "./lines.ts";
import type { Redactor } from "./redactor.ts";

const MAX_BYTES = 64 * 1024 * 1024;
const MAX_AGE_MS = 14 * 86_400_000;
const PRUNE_EVERY_MS = 60_000;
/** The least that a file takes on disk. */
const BLOCK_BYTES = 4096;
const OURS = /^[0-9a-f]{20}\.txt/;

type Folder = Pick<Context, "snapshots">;

/** Keeps a masked copy of this version of a file. */
export function saveCopy(folder: Folder, redactor: Redactor, content: Content): void {
  if (content.opaque || content.version === ABSENT.version) return;
  saveText(folder, content.version, () => {
    const original = content.text.split("\n");
    return redactor
      .lines(content)
      .map((line, index) => tagged(line, original[index] ?? ""))
      .join("\n");
  });
}

/** Calls `text` only if nothing is kept under this version yet. */
export function saveText({ snapshots }: Folder, version: string, text: () => string): void {
  const path = join(snapshots, `${version}.txt`);
  const draft = `${path}.${process.pid}`;
  const data = statOf(path) ? undefined : text();
  try {
    if (data === undefined) {
      utimesSync(path, new Date(), new Date());
      return;
    }
    mkdirSync(snapshots, { recursive: true, mode: 0o700 });
    writeFileSync(draft, data, { mode: 0o600 });
    renameSync(draft, path);
  } catch (cause) {
    if (statOf(draft)) rmSync(draft, { force: true });
    throw new StoreError("io", `Cannot write to ${snapshots} (${Object(cause).code})`, { cause });
  }
}

/** A copy may be gone when it is asked for. Its masked lines are restored from the `near` versions that have them. */
export function loadCopy(
  { snapshots }: Folder,
  version: string | undefined,
  near: Content[] = [],
): Content | undefined {
  const known = [ABSENT, ...near].find((content) => content.version === version);
  if (known || !version) return known;
  try {
    return { version, text: restoreLines(readFileSync(join(snapshots, `${version}.txt`), "utf8"), near) };
  } catch {
    return undefined;
  }
}

export async function pruneCopies({ snapshots, store }: Context): Promise<void> {
  if (!statOf(snapshots) || !(await store.user().claim("review-prune", { ttlMs: PRUNE_EVERY_MS }))) return;
  const files = readdirSync(snapshots)
    .filter((name) => OURS.test(name))
    .map((name) => join(snapshots, name))
    .map((path) => ({ path, size: 0, mtimeMs: 0, ...statOf(path) }))
    .sort((a, b) => b.mtimeMs - a.mtimeMs);
  let total = 0;
  for (const { path, size, mtimeMs } of files) {
    total += Math.max(size, BLOCK_BYTES);
    if (total > MAX_BYTES || Date.now() - mtimeMs > MAX_AGE_MS) rmSync(path, { force: true });
  }
}
