import { hunksBetween } from "./compare.ts";
import { ABSENT, type Content, fromText } from "./content.ts";

/** A version that a file went through, and whether the author in question made it. */
export interface Revision {
  content: Content;
  own: boolean;
}

interface Line {
  text: string;
  /** `added` and `removed` are the author's doing. All other lines are `kept`. */
  state: "kept" | "added" | "removed";
}

/**
 * The file as it would be had only the others made their revisions. The diff from there to the last revision is the
 * author's own work. What others put in place of the author's lines counts as the author's, as after a formatter.
 */
export function withoutOwnRevisions(start: Content, revisions: readonly Revision[]): Content {
  const steps = revisions.filter(
    ({ content }, index) => content.version !== (revisions[index - 1]?.content ?? start).version,
  );
  if (steps.every(({ own }) => own)) return start;
  const last = steps.at(-1)?.content ?? start;
  const isDeletedByOther = last.version === ABSENT.version && !steps.at(-1)?.own;
  if (isDeletedByOther || steps.every(({ own }) => !own)) return last;

  let lines = start.text.split("\n").map((text): Line => ({ text, state: "kept" }));
  for (const [index, step] of steps.entries()) if (step.own !== steps[index + 1]?.own) lines = revised(lines, step);
  const text = lines.flatMap((line) => (line.state === "added" ? [] : line.text)).join("\n");
  return [last, start].find((content) => content.text === text) ?? fromText(text);
}

function revised(lines: Line[], { content, own }: Revision): Line[] {
  const present = lines.filter(({ state }) => state !== "removed");
  const hunks = hunksBetween(`${present.map(({ text }) => text).join("\n")}\n`, `${content.text}\n`, 0);
  const hunkAt = new Map(hunks.map((hunk) => [hunk.oldStart - 1, hunk]));
  const gone = new Set(hunks.flatMap(({ oldStart, oldLines }) => present.slice(oldStart - 1, oldStart - 1 + oldLines)));

  const next: Line[] = [];
  /** The author's removed lines just above, which someone else may be putting back. */
  let above: string[] = [];
  function insertAt(position: number): void {
    const hunk = hunkAt.get(position);
    const replaced = present.slice(position, position + (hunk?.oldLines ?? 0));
    const isOwn = own || replaced.some(({ state }) => state === "added");
    for (const line of hunk?.lines ?? []) {
      const text = line.slice(1);
      if (line.startsWith("+")) next.push({ text, state: isOwn || above.includes(text) ? "added" : "kept" });
    }
    above = [];
  }

  let position = 0;
  for (const line of lines) {
    if (line.state === "removed") above.push(line.text);
    else insertAt(position++);
    if (!gone.has(line)) next.push(line);
    else if (own && line.state === "kept") next.push({ ...line, state: "removed" });
  }
  insertAt(position);
  return next;
}
