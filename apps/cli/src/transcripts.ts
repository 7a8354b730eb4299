import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { readTranscript, type TranscriptEntry } from "@reflexkit/hook-sdk/transcript";
import type { Workspace } from "@reflexkit/rule-engine";
import { claudeFolder } from "./locate.ts";
import { showProgress } from "./output.ts";

/** The host cuts a longer folder name here, and adds a hash. */
const MAX_FOLDER_NAME = 200;
const MOST_IDS_REMEMBERED = 100_000;
const ENTRIES_BETWEEN_PROGRESS = 1000;

interface PastEntry {
  entry: TranscriptEntry;
  transcript: string;
  /** Another transcript had it already: a forked session starts with a copy of its parent's. */
  isCopy: boolean;
}

/** Streams all that was said and called in this project, its subfolders, worktrees and subagents included. */
export async function* pastEntries(workspace: Workspace): AsyncGenerator<PastEntry> {
  const transcripts = await findTranscripts(workspace);
  const seen = new Set<string>();
  let read = 0;
  for (const [index, transcript] of transcripts.entries()) {
    let isOurs = false;
    for await (const entry of readTranscript(transcript)) {
      if (read++ % ENTRIES_BETWEEN_PROGRESS === 0) {
        showProgress(`Reading transcript ${index + 1} of ${transcripts.length}, ${read - 1} entries so far`);
      }
      // Folder names are lossy: those of `app/web` and `app-web` are the same.
      if (!isOurs && entry.cwd) {
        const start = `${entry.cwd.replaceAll("\\", "/")}/`;
        isOurs = workspace.roots.some((root) => start.startsWith(`${root}/`));
        if (!isOurs) break;
      }
      const id = `${entry.kind === "tool" ? entry.id : entry.kind + entry.text.length} ${entry.timestamp}`;
      const isCopy = seen.has(id);
      if (seen.size >= MOST_IDS_REMEMBERED) seen.clear();
      if (entry.kind === "tool" || entry.timestamp) seen.add(id);
      yield { entry, transcript, isCopy };
    }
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
