import { applyPatch, type StructuredPatchHunk, structuredPatch } from "diff";
import { ABSENT, type Content, fingerprint, fromText } from "./content.ts";

/** Diffing takes time in the square of this. Past it, the changed stretch is shown as replaced. */
const MAX_EDIT_LENGTH = 3000;

/** Each hunk that is tried costs the length of the file. Those past this total stay in the diff. */
const MAX_PATCHING_WORK = 10_000_000;

/** A file's move from one content to another. */
interface Step {
  from: Content;
  to: Content;
}

/** The hunks of a unified diff between two texts, with so many lines of context. */
export function hunksBetween(before: string, after: string, context: number): StructuredPatchHunk[] {
  const options = { context, maxEditLength: MAX_EDIT_LENGTH };
  const patch = before && after ? structuredPatch("", "", before, after, "", "", options) : undefined;
  if (patch || before === after) return patch?.hunks ?? [];
  const [removed, added] = [linesOf(before), linesOf(after)];
  const shortest = Math.min(removed.length, added.length);
  let head = 0;
  while (head < shortest && removed[head] === added[head]) head++;
  let tail = 0;
  while (head + tail < shortest && removed.at(-1 - tail) === added.at(-1 - tail)) tail++;
  const [oldLines, newLines] = [removed.length - head - tail, added.length - head - tail];
  const lines = [
    ...removed.slice(head, head + oldLines).map((line) => `-${line}`),
    ...added.slice(head, head + newLines).map((line) => `+${line}`),
  ];
  return [{ oldStart: head + 1, oldLines, newStart: head + 1, newLines, lines }];
}

/**
 * Moves `base` along a step that someone else took, so that it drops out of the diff from `base` to `current`. A part
 * of that step which does not bring `base` nearer to `current` never reached the file, and is passed over.
 */
export function advanceBase(base: Content, step: Step, current: Content): Content {
  const { version, text, opaque } = advanceText(base, step, current);
  const [from, to] = [step.from, step.to].map(({ format }) => fingerprint({ version: "", format }));
  return {
    version,
    text,
    opaque,
    format: from === to && base.version !== ABSENT.version ? base.format : step.to.format,
  };
}

function advanceText(base: Content, { from, to }: Step, current: Content): Content {
  if (from.version === to.version || base.version === current.version) return base;
  if (base.version === from.version && to.version === current.version) return current;

  let text = base.text;
  let gap = distance(text, current.text);
  if (base.version === from.version && distance(to.text, current.text) + distance(text, to.text) <= gap) return to;
  // From the end, so that the line numbers of the other hunks stay right.
  for (const hunk of hunksBetween(from.text, to.text, 0)
    .slice(0, MAX_PATCHING_WORK / (text.length + 1))
    .reverse()) {
    const patched = applyHunk(text, hunk, from.text);
    const nearer = patched === undefined ? gap : distance(patched, current.text);
    if (patched !== undefined && nearer < gap) [text, gap] = [patched, nearer];
  }
  if (text === base.text) return base;
  return [current, to].find((content) => content.text === text) ?? fromText(text);
}

/** The share of their lines that two texts have in common, from 0 to 1. */
export function similarity(a: string, b: string): number {
  const total = linesOf(a).length + linesOf(b).length;
  return total === 0 ? 0 : 1 - distance(a, b) / total;
}

/** Anchors the hunk on the line before it, then on the line after it, then on its own lines alone. */
function applyHunk(text: string, hunk: StructuredPatchHunk, origin: string): string | undefined {
  const lines = linesOf(origin);
  const [above, below] = [lines[hunk.oldStart - 2], lines[hunk.oldStart - 1 + hunk.oldLines]];
  const attempts = [
    ...(above === undefined ? [] : [{ ...hunk, oldStart: hunk.oldStart - 1, lines: [` ${above}`, ...hunk.lines] }]),
    ...(below === undefined ? [] : [{ ...hunk, lines: [...hunk.lines, ` ${below}`] }]),
    hunk,
  ];
  for (const attempt of attempts) {
    const oldLines = attempt.lines.filter((line) => /^[ -]/.test(line)).length;
    const patch = { oldFileName: "", newFileName: "", oldHeader: "", newHeader: "", hunks: [{ ...attempt, oldLines }] };
    const patched = applyPatch(text, patch, { autoConvertLineEndings: false });
    if (patched !== false) return patched;
  }
  return undefined;
}

/** How many lines one text has and the other lacks, wherever they stand. */
function distance(a: string, b: string): number {
  const surplus = new Map<string, number>();
  for (const line of linesOf(a)) surplus.set(line, (surplus.get(line) ?? 0) + 1);
  for (const line of linesOf(b)) surplus.set(line, (surplus.get(line) ?? 0) - 1);
  return [...surplus.values()].reduce((sum, count) => sum + Math.abs(count), 0);
}

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, "").split("\n") : []);
