import { type Content, fingerprint, hash } from "@reflexkit/worktree";
import type { Context } from "../context.ts";
import type { FileDiff } from "../evidence/diff.ts";
import type { Redactor } from "../redaction/redactor.ts";
import type { Change } from "../selection/change.ts";
import { maskedDiff, sizeOf, splitDiff } from "../selection/diff.ts";

const MAX_DIFF_CHARS = 80_000;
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

/** Packs the changes, with what was most likely written by hand first. `startOf` gives where a file's diff begins. */
export function partsOf(
  { nameOf }: Context,
  redactor: Redactor,
  changes: readonly Change[],
  startOf = (change: Change): Content => change.before,
): Part[] {
  const files = changes.map((change) => {
    const { path, renamedFrom, byTool, committed } = change;
    const names = { name: nameOf(path), renamedFrom: renamedFrom && nameOf(renamedFrom) };
    const diff = { ...names, ...maskedDiff(redactor, startOf(change), change.after) };
    return { change, diff, size: sizeOf(diff), rank: byTool ? 0 : committed ? 1 : 2 };
  });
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
