import { type Content, fingerprint, hash } from "@reflexkit/worktree";
import type { Context } from "../context.ts";
import type { FileDiff } from "../evidence/diff.ts";
import type { Redactor } from "../redaction/redactor.ts";
import type { Change } from "../selection/change.ts";
import { maskedDiff, sizeOf, splitDiff } from "../selection/diff.ts";

const MAX_DIFF_CHARS = 80_000;
const MAX_BACKGROUND_CHARS = 6000;
export const MAX_CALLS = 8;

/** Files that get one verdict. Usually they are the whole change and take one call. A large file takes several alone. */
export interface Part {
  changes: Change[];
  calls: FileDiff[][];
}

/** Identifies a set of changes by their paths and contents. */
export const keyOf = (changes: readonly Change[]): string =>
  hash(
    JSON.stringify(changes.map(({ path, before, after }) => [path, fingerprint(before), fingerprint(after)]).sort()),
  );

function diffsOf(
  { nameOf }: Context,
  redactor: Redactor,
  changes: readonly Change[],
  startOf: (change: Change) => Content,
) {
  return changes.map((change) => {
    const { path, renamedFrom, byTool, committed } = change;
    const names = { name: nameOf(path), renamedFrom: renamedFrom && nameOf(renamedFrom) };
    const diff = { ...names, ...maskedDiff(redactor, startOf(change), change.after) };
    return { change, diff, size: sizeOf(diff), rank: byTool ? 0 : committed ? 1 : 2 };
  });
}

/** One small part for a background review, since the stop sends it all again. `startOf` gives where a diff begins. */
export function smallPartOf(
  context: Context,
  redactor: Redactor,
  changes: readonly Change[],
  startOf: (change: Change) => Content,
): Part[] {
  const files = diffsOf(context, redactor, changes, startOf).sort((a, b) => a.rank - b.rank || a.size - b.size);
  let room = MAX_BACKGROUND_CHARS;
  const chosen = files
    .filter(({ size }) => size <= MAX_DIFF_CHARS)
    .filter(({ size }, index) => {
      room -= size;
      return index === 0 || room >= 0;
    });
  return chosen.length === 0
    ? []
    : [{ changes: chosen.map(({ change }) => change), calls: [chosen.map(({ diff }) => diff)] }];
}

/** Packs the whole change, with what was most likely written by hand first. */
export function partsOf(context: Context, redactor: Redactor, changes: readonly Change[]): Part[] {
  const files = diffsOf(context, redactor, changes, ({ before }) => before);
  const fitsOneCall = files.reduce((sum, { size }) => sum + size, 0) <= MAX_DIFF_CHARS;
  // Neighbours stay together, and a part keeps its files from one round to the next.
  const sizeClass = (size: number) => Math.floor(size / (MAX_DIFF_CHARS / 8));
  files.sort(
    (a, b) =>
      (fitsOneCall ? 0 : a.rank - b.rank || sizeClass(a.size) - sizeClass(b.size)) ||
      (a.diff.name < b.diff.name ? -1 : 1),
  );

  const parts: Part[] = [];
  let open: { part: Part; diffs: FileDiff[]; room: number } | undefined;
  for (const { change, diff, size } of files) {
    if (size > MAX_DIFF_CHARS) {
      parts.push({ changes: [change], calls: splitDiff(diff, MAX_DIFF_CHARS).map((piece) => [piece]) });
      continue;
    }
    if (!open || size > open.room) {
      const diffs: FileDiff[] = [];
      open = { part: { changes: [], calls: [diffs] }, diffs, room: MAX_DIFF_CHARS };
      parts.push(open.part);
    }
    open.part.changes.push(change);
    open.diffs.push(diff);
    open.room -= size;
  }
  return parts;
}

/** The first parts that fit in so many calls. */
export function withinCalls(parts: readonly Part[], calls: number): Part[] {
  let room = Math.min(calls, MAX_CALLS);
  return parts.filter((part) => {
    const fits = part.calls.length <= room;
    if (fits) room -= part.calls.length;
    return fits;
  });
}
