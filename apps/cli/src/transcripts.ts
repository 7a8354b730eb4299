import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { type NoticeEntry, readTranscriptWithNotices, type TranscriptEntry } from "@reflexkit/hook-sdk/transcript";
import type { Workspace } from "@reflexkit/rule-engine";
import { claudeFolder } from "./locate.ts";
import { showProgress } from "./output.ts";

/** The host cuts a longer folder name here, and adds a hash. */
const MAX_FOLDER_NAME = 200;
const MOST_IDS_REMEMBERED = 100_000;
const ENTRIES_BETWEEN_PROGRESS = 1000;

interface PastEntry {
  entry: TranscriptEntry | NoticeEntry;
  transcript: string;
  /** The same for a transcript and those of its subagents. */
  session: string;
  /** Another transcript had it already: a forked session starts with a copy of its parent's. */
  isCopy: boolean;
}

/**
 * Streams all that was said and called in this project, its subfolders and worktrees included. Each session comes
 * whole and in order, with the calls of its subagents in their places.
 */
export async function* pastEntries(workspace: Workspace): AsyncGenerator<PastEntry> {
  const sessions = new Map<string, string[]>();
  for (const file of await findTranscripts(workspace)) {
    const session = file.replace(/([\\/]subagents[\\/].*|\.jsonl)$/, "");
    sessions.set(session, [...(sessions.get(session) ?? []), file]);
  }
  const seen = new Set<string>();
  let read = 0;
  for (const [index, [session, transcripts]] of [...sessions].entries()) {
    for await (const { entry, transcript } of byTime(transcripts.map((file) => entriesOf(file, workspace)))) {
      if (read++ % ENTRIES_BETWEEN_PROGRESS === 0) {
        showProgress(`Reading session ${index + 1} of ${sessions.size}, ${read - 1} entries so far`);
      }
      const id = `${entry.kind === "tool" ? entry.id : entry.kind + ("text" in entry ? entry.text.length : "")} ${entry.timestamp}`;
      const isCopy = seen.has(id);
      if (seen.size >= MOST_IDS_REMEMBERED) seen.clear();
      if (entry.kind === "tool" || entry.timestamp) seen.add(id);
      yield { entry, transcript, session, isCopy };
    }
  }
}

async function* entriesOf(transcript: string, { roots }: Workspace) {
  let isOurs = false;
  for await (const entry of readTranscriptWithNotices(transcript)) {
    // Folder names are lossy: those of `app/web` and `app-web` are the same.
    if (!isOurs && entry.cwd) {
      const start = `${entry.cwd.replaceAll("\\", "/")}/`;
      isOurs = roots.some((root) => start.startsWith(`${root}/`));
      if (!isOurs) return;
    }
    // What a subagent is told comes from the agent, and is no prompt of the user's.
    if (entry.kind === "tool" || entry.kind === "task-end" || !/[\\/]subagents[\\/]/.test(transcript))
      yield { entry, transcript };
  }
}

/** Merges streams that are each in order. */
async function* byTime<Item extends Pick<PastEntry, "entry">>(streams: AsyncGenerator<Item, void>[]) {
  const heads: { item: Item; stream: AsyncGenerator<Item, void> }[] = [];
  const advance = async (stream: AsyncGenerator<Item, void>) => {
    const { value: item } = await stream.next();
    if (!item) return;
    const later = heads.findIndex((head) => (head.item.entry.timestamp ?? "") > (item.entry.timestamp ?? ""));
    heads.splice(later < 0 ? heads.length : later, 0, { item, stream });
  };
  for (const stream of streams) await advance(stream);
  for (let head = heads.shift(); head; head = heads.shift()) {
    yield head.item;
    await advance(head.stream);
  }
}

async function findTranscripts({ roots }: Workspace): Promise<string[]> {
  const parent = join(claudeFolder(), "projects");
  const prefixes = roots.map((root) => root.replace(/[^a-zA-Z0-9]/g, "-").slice(0, MAX_FOLDER_NAME));
  const folders = (await readdir(parent).catch(() => []))
    .filter((name) => prefixes.some((prefix) => name.startsWith(prefix)))
    .map((name) => join(parent, name));
  const files = await Promise.all(
    folders.map(async (folder) => (await readdir(folder, { recursive: true })).map((name) => join(folder, name))),
  );
  return files.flat().filter((file) => file.endsWith(".jsonl"));
}

/** Adds an item to a list that keeps the `most` newest, newest first. The item is only made if it is kept. */
export function keepNewest<Item>(list: (Item & { at: string })[], most: number, at: string, make: () => Item): void {
  const older = list.findIndex((item) => item.at < at);
  const place = older < 0 ? list.length : older;
  if (place >= most) return;
  list.splice(place, 0, { at, ...make() });
  list.splice(most);
}
