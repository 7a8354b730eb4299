import { basename, dirname } from "node:path";
import { MIN_RENAME_SIMILARITY } from "../content/change.ts";
import { similarity } from "../content/compare.ts";
import { ABSENT, readContent, statOf } from "../content/content.ts";
import { listFiles } from "../content/listing.ts";
import type { Context } from "../context.ts";
import { locate } from "../git/locate.ts";
import { within } from "../paths.ts";
import { maskSecrets } from "../privacy/mask.ts";
import type { Finding } from "../results.ts";
import { mutate } from "../state.ts";
import { listed } from "../text.ts";
import { type Anchor, type Entry, type Ledger, observe, rename, standingOf, type VersionOf } from "./ledger.ts";

const MAX_RENAME_CANDIDATES = 200;
const FILE_CLOCK_LAG_MS = 10;

/** The ledger, brought up to date with the files on disk. */
export interface Standings {
  ledger: Ledger;
  versionOf: VersionOf;
  live: Entry[];
  open: Entry[];
}

export async function reconcile(context: Context): Promise<Standings> {
  const renames = await findRenames(context, await context.ledger.get());
  return mutate(context.ledger, (ledger) => {
    const versionOf = context.versions();
    for (const [from, to] of renames) if (to) rename(ledger, from, to);
    observe(ledger, versionOf);
    const live = ledger.findings.filter(({ closed }) => !closed);
    return { ledger, versionOf, live, open: live.filter((entry) => standingOf(entry, versionOf) === "open") };
  });
}

export async function listFindings(context: Context): Promise<Finding[]> {
  const { live, open } = await reconcile(context);
  return live.map((entry) => toFinding(context, entry, open.includes(entry)));
}

export async function dismiss(context: Context, ids: readonly string[] | "all"): Promise<Finding[]> {
  const chosen = (await listFindings(context)).filter(({ id }) => ids === "all" || ids.includes(id));
  await mutate(context.ledger, (ledger) => {
    ledger.findings = ledger.findings.filter((entry) => chosen.every(({ id }) => id !== entry.id));
  });
  return chosen;
}

export function toFinding({ nameOf }: Context, entry: Entry, isOpen: boolean): Finding {
  const { id, line, problem, fix, at } = entry;
  const file = entry.file ?? listed(entry.anchors.map(({ path }) => nameOf(path)).sort(), 5);
  return { id, file, line, problem, fix, status: isOpen ? "open" : "unverified", at };
}

async function findRenames(context: Context, ledger: Ledger): Promise<Map<string, string | undefined>> {
  const versionOf = context.versions();
  const renames = new Map<string, string | undefined>();
  for (const entry of ledger.findings.filter(({ closed }) => !closed)) {
    for (const anchor of entry.anchors) {
      if (anchor.version === ABSENT.version || renames.has(anchor.path) || versionOf(anchor.path) !== ABSENT.version)
        continue;
      renames.set(anchor.path, await findMoved(context, anchor, entry.at));
    }
  }
  return renames;
}

/** Looks among the files that have been touched since the finding was made. */
async function findMoved(context: Context, { path, version }: Anchor, madeAt: number): Promise<string | undefined> {
  const failed = context.snapshots.load(version)?.text ?? "";
  const since = Date.now() - (context.clock.now() - madeAt) - FILE_CLOCK_LAG_MS;
  const candidates = (await listFiles(locate(dirname(path))?.root ?? context.root))
    .map((other) => ({ other, touchedAt: touchedAt(other, path) }))
    .filter(({ touchedAt }) => touchedAt >= since)
    .sort((a, b) => b.touchedAt - a.touchedAt)
    .slice(0, MAX_RENAME_CANDIDATES);

  let best = { path: undefined as string | undefined, score: MIN_RENAME_SIMILARITY };
  for (const { other } of candidates) {
    const content = readContent(other);
    if (content.version === version) return other;
    const score = similarity(failed, maskSecrets(content.text));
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
