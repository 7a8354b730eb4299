import { join } from "node:path";
import type { Context } from "../context.ts";
import type { NotCovered } from "../results.ts";
import { similarity } from "./compare.ts";
import { ABSENT, type Content, MAX_FILE_BYTES, statOf } from "./content.ts";
import { isGenerated } from "./exclusions.ts";
import type { Screen } from "./screen.ts";

export interface Change {
  path: string;
  base: Content;
  current: Content;
  /** The file's last committed version, going back to which also undoes the change. */
  committed?: string;
  renamedFrom?: string;
  /** `current` is on a branch that is not checked out. */
  shelved?: boolean;
}

/** The changes that may be sent, masked, and those that may not. */
export interface Survey {
  changes: Change[];
  gaps: NotCovered[];
}

export const WITHHELD_REASON = "withheld as secret";
export const TOO_MUCH_REASON = "too much for one review";
export const MIN_RENAME_SIMILARITY = 0.5;

const MAX_FILES = 2000;
const MAX_TOTAL_BYTES = 64 * 1024 * 1024;
const MAX_RENAME_PAIRS = 2500;
const OPAQUE_REASONS = {
  binary: "no longer text",
  large: `larger than ${MAX_FILE_BYTES / 1024 / 1024} MB`,
  unreadable: "cannot be read",
};

/** The changed files that there is room to read, and a gap for each of the others. */
export function withinLimits(root: string, all: string[]): { names: string[]; gaps: NotCovered[] } {
  const names: string[] = [];
  const gaps: NotCovered[] = [];
  let room = MAX_TOTAL_BYTES;
  for (const name of all) {
    const path = join(root, name);
    const size = statOf(path)?.size ?? 0;
    const cost = size > MAX_FILE_BYTES ? 0 : size;
    if (names.length === MAX_FILES || cost > room) {
      gaps.push({ path, reason: TOO_MUCH_REASON });
    } else {
      names.push(name);
      room -= cost;
    }
  }
  return { names, gaps };
}

/** The one way from changed files to what a reviewer may see. */
export async function screenChanges(screen: Screen, raw: Change[]): Promise<Survey> {
  const differing = raw.filter(({ base, current }) => base.version !== current.version);
  const withheld = new Set<Change>();
  for (const change of differing) {
    if (!(await screen.withholds(change.path))) continue;
    withheld.add(change);
    await screen.remember(screen.learn(change.path, change.base));
  }

  const survey: Survey = { changes: [], gaps: [] };
  for (const change of differing) {
    const { path, base, current } = change;
    const { opaque } = current.version === ABSENT.version ? base : current;
    // One NUL makes a source file binary, which must not take it out of review unseen.
    if (opaque === "special" || (opaque === "binary" && !base.text)) continue;
    if (withheld.has(change) || screen.isCopy(current)) survey.gaps.push({ path, reason: WITHHELD_REASON });
    else if (opaque) survey.gaps.push({ path, reason: OPAQUE_REASONS[opaque] });
    else if (!isGenerated(base, current)) {
      const masked = { ...change, base: screen.clean(base), current: screen.clean(current) };
      if (masked.base.text !== masked.current.text) survey.changes.push(masked);
      else if (current.text) survey.gaps.push({ path, reason: WITHHELD_REASON });
    }
  }
  return { ...survey, changes: pairRenames(survey.changes) };
}

/** A context in which files that were committed to another branch hold what they hold there. */
export function withShelved<T extends Context>(context: T, changes: Change[]): T {
  const shelved = new Map(
    changes.filter((change) => change.shelved).map(({ path, current }) => [path, current.version]),
  );
  const versions = () => {
    const onDisk = context.versions();
    return (path: string) => shelved.get(path) ?? onDisk(path);
  };
  return { ...context, versions };
}

/** Joins a deleted file with the new one that has its content, so that only the difference is reviewed. */
function pairRenames(changes: Change[]): Change[] {
  const deleted = new Set(changes.filter(({ current }) => current.version === ABSENT.version));
  const created = changes.filter(({ base }) => base.version === ABSENT.version);
  const compare = deleted.size * created.length <= MAX_RENAME_PAIRS;
  for (const change of created) {
    const { version, text } = change.current;
    const source =
      [...deleted].find(({ base }) => base.version === version) ??
      [...deleted].find(({ base }) => compare && similarity(base.text, text) >= MIN_RENAME_SIMILARITY);
    if (!source) continue;
    deleted.delete(source);
    Object.assign(change, { base: source.base, committed: source.committed, renamedFrom: source.path });
  }
  return changes.filter((change) => change.current.version !== ABSENT.version || deleted.has(change));
}
