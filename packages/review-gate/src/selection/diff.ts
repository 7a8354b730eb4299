import { ABSENT, type Content, type Format, hunksBetween } from "@reflexkit/worktree";
import type { FileDiff } from "../evidence/diff.ts";
import type { Redactor } from "../redaction/redactor.ts";

const CONTEXT_LINES = 10;
const MAX_LINE_CHARS = 20_000;
const MODES = { "100644": "100644, not executable", "100755": "100755, executable", "120000": "a symbolic link" };

type Hunk = FileDiff["hunks"][number];

/** The diff is taken first and masked after, so a changed line shows as changed even if both sides look the same. */
export function maskedDiff(redactor: Redactor, before: Content, after: Content): Omit<FileDiff, "name"> {
  const [old, fresh] = [redactor.lines(before), redactor.lines(after)];
  const hunks = hunksBetween(before.text, after.text, CONTEXT_LINES).map(({ oldStart, newStart, lines }): Hunk => {
    let [oldIndex, newIndex] = [oldStart - 1, newStart - 1];
    const masked = lines.map((line) => {
      const sign = line.charAt(0);
      if (sign === "+") return `+${fresh[newIndex++] ?? ""}`;
      if (sign === "-") return `-${old[oldIndex++] ?? ""}`;
      if (sign !== " ") return line;
      // What marks an unchanged line as secret may be on one side only.
      const [left = "", right = ""] = [old[oldIndex++], fresh[newIndex++]];
      return ` ${right === line.slice(1) ? left : right}`;
    });
    return { oldStart, newStart, lines: masked.flatMap(wrapped) };
  });
  const status =
    before.version === ABSENT.version ? "added" : after.version === ABSENT.version ? "deleted" : "modified";
  return { status, note: status === "deleted" ? undefined : noteOn(before, after), hunks };
}

function wrapped(line: string): string[] {
  const pieces = line.length > MAX_LINE_CHARS && line.slice(1).match(new RegExp(`[^]{1,${MAX_LINE_CHARS}}`, "gu"));
  return pieces ? pieces.map((piece) => line.charAt(0) + piece) : [line];
}

/** What the lines of a diff do not show. */
function noteOn(before: Content, after: Content): string | undefined {
  const [from, to] = [before.format ?? {}, after.format ?? {}];
  const isNew = before.version === ABSENT.version;
  const changed = (key: keyof Format, title: string, name: (format: Format) => string) =>
    from[key] !== to[key] && `${title}: ${isNew ? "" : `was ${name(from)}; now `}${name(to)}`;
  const encoding = ({ encoding = "UTF-8" }: Format) => encoding.replace(/^bytes .*/, "not valid UTF-8");
  const notes = [
    changed("mode", "mode", ({ mode }) => MODES[mode ?? "100644"]),
    to.mode === "120000" && "the line is the target of the link",
    changed("lineEndings", "line endings", ({ lineEndings }) => lineEndings ?? "LF"),
    encoding(from) !== encoding(to) && changed("encoding", "encoding", encoding),
    encoding(from) === encoding(to) && from.encoding !== to.encoding && "bytes that are not valid UTF-8 have changed",
  ];
  return notes.filter(Boolean).join(". ") || undefined;
}

export const sizeOf = ({ name, hunks }: FileDiff): number =>
  hunks.reduce(
    (sum, { lines }) => lines.reduce((size, line) => size + line.length + 1, sum + 20),
    2 * name.length + 12,
  );

/** Cuts a diff into pieces of at most so many characters. */
export function splitDiff(diff: FileDiff, maxChars: number): FileDiff[] {
  if (sizeOf(diff) <= maxChars) return [diff];
  const pieces: Hunk[][] = [];
  let room = 0;
  for (const hunk of diff.hunks) {
    let { oldStart, newStart } = hunk;
    let open: Hunk | undefined;
    for (const line of hunk.lines) {
      if (line.length >= room) {
        pieces.push([]);
        [room, open] = [maxChars, undefined];
      }
      if (!open) {
        open = { oldStart, newStart, lines: [] };
        pieces.at(-1)?.push(open);
      }
      open.lines.push(line);
      room -= line.length + 1;
      if (/^[ -]/.test(line)) oldStart++;
      if (/^[ +]/.test(line)) newStart++;
    }
  }
  return pieces.map((hunks) => ({ ...diff, hunks }));
}
