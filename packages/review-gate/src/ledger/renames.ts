import { basename, dirname } from "node:path";
import { ABSENT, findCheckout, readContent, similarity, statOf, within } from "@reflexkit/worktree";
import type { Context } from "../context.ts";
import { loadCopy } from "../redaction/copies.ts";
import { listFiles } from "../redaction/withheld.ts";
import { MIN_RENAME_SIMILARITY } from "../selection/renames.ts";
import type { Files } from "./ledger.ts";
import type { Anchor, Ledger } from "./state.ts";

const MAX_CANDIDATES = 200;
const FILE_CLOCK_LAG_MS = 10;

/** For each file with a finding that is gone, the path that it has been moved to, if any. */
export async function findRenames(context: Context, { findings }: Ledger, files: Files) {
  const renames = new Map<string, string | undefined>();
  for (const { anchors, at } of findings.filter(({ closed }) => !closed)) {
    for (const anchor of anchors) {
      const isGone = anchor.version !== ABSENT.version && files(anchor.path).version === ABSENT.version;
      if (isGone && !renames.has(anchor.path)) renames.set(anchor.path, await findMoved(context, anchor, at));
    }
  }
  return renames;
}

/** Looks among the files that have been touched since the finding was made. */
async function findMoved(context: Context, { path, version }: Anchor, madeAt: number): Promise<string | undefined> {
  const failed = loadCopy(context, version)?.text ?? "";
  const since = Date.now() - (context.clock.now() - madeAt) - FILE_CLOCK_LAG_MS;
  const candidates = (await listFiles(findCheckout(dirname(path))?.root ?? context.root))
    .map((other) => ({ other, touchedAt: touchedAt(other, path) }))
    .filter(({ touchedAt }) => touchedAt >= since)
    .sort((a, b) => b.touchedAt - a.touchedAt)
    .slice(0, MAX_CANDIDATES);

  let best = { path: undefined as string | undefined, score: MIN_RENAME_SIMILARITY };
  for (const { other } of candidates) {
    const content = readContent(other);
    if (content.version === version) return other;
    const score = similarity(failed, content.text);
    if (score > best.score) best = { path: other, score };
  }
  return best.path;
}

/** Moving a folder leaves the times of its files alone, so for a file of the same name its new folders count too. */
function touchedAt(path: string, oldPath: string): number {
  const places = [path];
  if (basename(path) === basename(oldPath)) {
    for (let folder = dirname(path); !within(folder, oldPath) && folder !== dirname(folder); folder = dirname(folder))
      places.push(folder);
  }
  return Math.max(...places.map((place) => statOf(place)?.ctimeMs ?? 0));
}
