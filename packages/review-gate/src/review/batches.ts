import type { StructuredPatchHunk } from "diff";
import { hunksBetween } from "../content/compare.ts";
import { ABSENT } from "../content/content.ts";
import type { Screen } from "../content/screen.ts";
import type { Context } from "../context.ts";
import type { JudgedFile } from "../ledger/settle.ts";
import type { Item } from "./plan.ts";

const MAX_DIFF_CHARS = 80_000;
const MAX_LINE_CHARS = 20_000;
const MAX_CALLS = 8;
const CONTEXT_LINES = 10;

/** Files that get one verdict. Several small ones share a diff; a large one has several, and a call for each. */
export interface Batch {
  files: JudgedFile[];
  diffs: string[];
}

/** Fills at most `MAX_CALLS` calls, small files first. What does not fit is in no batch, or is marked as partial. */
export function batchesOf(context: Context, screen: Screen, items: Item[]): Batch[] {
  const batches: Batch[] = [];
  const size = ({ from, change }: Item) => from.text.length + change.current.text.length;
  let calls = 0;
  let shared: Batch | undefined;
  for (const item of items.toSorted((a, b) => size(a) - size(b))) {
    const diffs = diffsOf(context, screen, item);
    const joined = `${shared?.diffs[0]}\n${diffs[0]}`;
    if (shared && diffs.length === 1 && joined.length <= MAX_DIFF_CHARS) {
      shared.files.push(item.file);
      shared.diffs = [joined];
      continue;
    }
    if (calls === MAX_CALLS) break;
    const sent = diffs.slice(0, MAX_CALLS - calls);
    const batch: Batch = {
      files: [sent.length < diffs.length ? { ...item.file, doubt: "PARTIAL" } : item.file],
      diffs: sent,
    };
    batches.push(batch);
    calls += sent.length;
    if (diffs.length === 1) shared = batch;
  }
  return batches;
}

function diffsOf({ nameOf }: Context, screen: Screen, { change, from }: Item): string[] {
  const { path, current, renamedFrom = path } = change;
  const side = (prefix: string, version: string, file: string) =>
    version === ABSENT.version ? "/dev/null" : quoteIfOdd(`${prefix}/${nameOf(file)}`);
  const header = `--- ${side("a", from.version, renamedFrom)}\n+++ ${side("b", current.version, path)}`;
  // A snapshot was masked with what was known when it was saved.
  const before = from === change.base ? from : screen.clean(from);

  const diffs: string[] = [];
  let diff = header;
  for (const { line, position, opensHunk } of linesOf(hunksBetween(before.text, current.text, CONTEXT_LINES))) {
    const isFull = diff.length + line.length > MAX_DIFF_CHARS;
    if (isFull) diffs.push(diff);
    diff = `${isFull ? header : diff}${isFull || opensHunk ? `\n${position}` : ""}\n${line}`;
  }
  return [...diffs, diff];
}

/** Each line of a diff, with the hunk header that a part starting there would need. Very long lines are wrapped. */
function* linesOf(hunks: StructuredPatchHunk[]): Generator<{ line: string; position: string; opensHunk: boolean }> {
  for (const { oldStart, oldLines, newStart, newLines, lines } of hunks) {
    let [removed, added, opensHunk] = [0, 0, true];
    for (const line of lines) {
      const position = `@@ -${oldStart + removed},${oldLines - removed} +${newStart + added},${newLines - added} @@`;
      const pieces =
        line.length > MAX_LINE_CHARS ? line.slice(1).match(new RegExp(`[^]{1,${MAX_LINE_CHARS}}`, "gu")) : null;
      for (const piece of pieces ?? [line.slice(1)]) {
        yield { line: line.charAt(0) + piece, position, opensHunk };
        opensHunk = false;
      }
      if (/^[ -]/.test(line)) removed++;
      if (/^[ +]/.test(line)) added++;
    }
  }
}

const quoteIfOdd = (name: string): string => (/\p{Cc}/u.test(name) ? JSON.stringify(name) : name);
