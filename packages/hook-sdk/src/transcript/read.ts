import { stat } from "node:fs/promises";
import { readLines } from "./lines.ts";
import { type NoticeEntry, parseLine, type Result, type ToolEntry, type TranscriptEntry } from "./parse.ts";

/** How much may pile up behind a call whose result has not come, or behind a result whose call has not. */
const patience = { entries: 1000, bytes: 8 * 1024 * 1024 };

/** Streams a whole transcript in order and in bounded memory. Damaged lines and those over 8 MB are skipped. */
export const readTranscript = (path: string): AsyncGenerator<TranscriptEntry> => messagesFrom(path, 0);

/** The same, with each compaction and each end of a background task in its place. */
export const readTranscriptWithNotices = (path: string): AsyncGenerator<TranscriptEntry | NoticeEntry> =>
  readFrom(path, 0);

/**
 * The last entries of a transcript: the fewest that hold `maxChars` characters. Entries are never cut, so the
 * oldest can overshoot. A transcript that has not been written yet has none.
 */
export async function readTranscriptTail(path: string, { maxChars = 50_000 } = {}): Promise<TranscriptEntry[]> {
  const size = await stat(path).then(
    (stats) => stats.size,
    (error) => (error.code === "ENOENT" ? 0 : Promise.reject(error)),
  );
  if (size === 0 || !(maxChars > 0)) return [];
  // How much of the file is readable cannot be known, so the window grows until it holds enough.
  for (let window = Math.max(Math.ceil(maxChars) * 16, 65_536); ; window *= 4) {
    const tail: { entry: TranscriptEntry; chars: number }[] = [];
    let total = 0;
    let first = 0;
    for await (const entry of messagesFrom(path, Math.max(0, size - window))) {
      const chars = charsOf(entry);
      tail.push({ entry, chars });
      total += chars;
      for (let oldest = tail[first]; oldest && total - oldest.chars >= maxChars; oldest = tail[++first]) {
        total -= oldest.chars;
      }
      if (first * 2 > tail.length) first -= tail.splice(0, first).length;
    }
    if (total >= maxChars || window >= size) return tail.slice(first).map(({ entry }) => entry);
  }
}

async function* messagesFrom(path: string, start: number): AsyncGenerator<TranscriptEntry> {
  for await (const entry of readFrom(path, start))
    if (entry.kind !== "compaction" && entry.kind !== "task-end") yield entry;
}

/** A result is only ever given as part of its call, so that a caller who withholds by call cannot miss one. */
async function* readFrom(path: string, start: number): AsyncGenerator<TranscriptEntry | NoticeEntry> {
  const queue: { entry: TranscriptEntry | NoticeEntry; readAt: number }[] = [];
  const unanswered = new Map<string, ToolEntry>();
  // The host sometimes writes a result before its call.
  const results = new Map<string, Result & { readAt: number }>();
  const pair = (id: string) => {
    const [call, found] = [unanswered.get(id), results.get(id)];
    if (!call || !found) return;
    Object.assign(call, { result: found.result, isError: found.isError });
    unanswered.delete(id);
    results.delete(id);
  };
  let bytes = 0;
  for await (const lines of readLines(path, start)) {
    for (const line of lines) {
      for (const part of parseLine(line)) {
        bytes += part.kind === "result" ? part.result.length : "text" in part ? part.text.length : line.length;
        if (part.kind === "result") results.set(part.id, { ...part, readAt: bytes });
        else queue.push({ entry: part, readAt: bytes });
        if (part.kind === "tool") unanswered.set(part.id, part);
        if ("id" in part) pair(part.id);
      }
      for (const [id, { readAt }] of results) {
        if (results.size <= patience.entries && bytes - readAt <= patience.bytes) break;
        results.delete(id);
      }
      for (let head = queue[0]; head; head = queue[0]) {
        if (head.entry.kind === "tool" && unanswered.get(head.entry.id) === head.entry) {
          if (queue.length <= patience.entries && bytes - head.readAt <= patience.bytes) break;
          unanswered.delete(head.entry.id);
        }
        queue.shift();
        yield head.entry;
      }
    }
  }
  for (const { entry } of queue) yield entry;
}

const charsOf = (entry: TranscriptEntry): number =>
  entry.kind === "tool" ? JSON.stringify(entry.input).length + (entry.result?.length ?? 0) : entry.text.length;
