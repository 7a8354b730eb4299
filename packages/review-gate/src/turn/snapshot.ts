// The project at a turn's start. Git has the committed files, so only the uncommitted ones are copied.
import { ABSENT, type Content, fromText, hash, MAX_FILE_BYTES, takeSnapshot } from "@reflexkit/worktree";
import type { Context } from "../context.ts";
import { loadCopy, saveCopy, saveText } from "../redaction/copies.ts";
import { hashLine, restoreLines } from "../redaction/lines.ts";
import type { Redactor } from "../redaction/redactor.ts";
import { rememberEarly } from "../redaction/withheld.ts";
import { isBulkData } from "../selection/kinds.ts";

/** Masking takes time while the user waits. Of further files, only a hash of each line is kept. */
const MAX_COPIED = { files: 200, chars: MAX_FILE_BYTES };
const LOST_LINE = "[an uncommitted line that was not kept]";

export async function snapshotWithCopies(context: Context, folder: string, opening: Promise<Redactor>) {
  const listings: { files: { path: string; content?: Content }[]; ignored: string[] }[] = [];
  // The secrets are looked up while git runs.
  const [snapshot, redactor] = await Promise.all([
    takeSnapshot(folder, { onFiles: (files, ignored) => void listings.push({ files, ignored }) }),
    opening,
  ]);
  const files = listings.flatMap((listing) => listing.files);
  const ignored = listings.flatMap((listing) => listing.ignored);
  await rememberEarly(
    redactor,
    files.map(({ path }) => path),
    ignored,
  );

  let room = MAX_COPIED;
  const hashed: [version: string, lines: number[]][] = [];
  for (const { path, content } of files) {
    // A log that grows all the time would be masked and copied at every prompt, and is never sent.
    if (!content?.text || isBulkData(context.nameOf(path), { before: ABSENT, after: content })) continue;
    if (room.files === 0 || content.text.length > room.chars) {
      hashed.push([content.version, content.text.split("\n").map(hashLine)]);
      continue;
    }
    room = { files: room.files - 1, chars: room.chars - content.text.length };
    if (!(await redactor.withholds(path))) saveCopy(context, redactor, content);
  }
  const text = JSON.stringify(hashed);
  const lineHashes = hashed.length > 0 ? hash(text) : undefined;
  if (lineHashes) saveText(context, lineHashes, () => text);
  return { snapshot, lineHashes };
}

/** Gives a file as the snapshot found it. One that was only hashed is rebuilt from the lines that `near` still has. */
export function recaller(context: Context, lineHashes: string | undefined) {
  let hashed: Map<string, number[]> | undefined;
  return (version: string, near: Content[]): Content | undefined => {
    const copy = loadCopy(context, version, near);
    if (copy) return copy;
    hashed ??= new Map(JSON.parse(loadCopy(context, lineHashes)?.text || "[]"));
    const lines = hashed.get(version)?.map((line) => `${LOST_LINE}\0${line}`);
    return lines && fromText(restoreLines(lines.join("\n"), near));
  };
}
