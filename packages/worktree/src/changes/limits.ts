import { join } from "node:path";
import { ABSENT, MAX_FILE_BYTES, opaque } from "../content/content.ts";
import { statOf } from "../paths.ts";
import type { Change } from "./change.ts";
import { timesOf } from "./times.ts";

const MAX_READ = { files: 2000, bytes: 16 * MAX_FILE_BYTES };

/** What is written by hand comes in small numbers, so it is read before a folder of a thousand new files. */
export function fewestFirst(names: string[]): string[] {
  const folderOf = (name: string) => name.split("/").slice(0, -1).slice(0, 2).join("/");
  const counts = new Map<string, number>();
  for (const folder of names.map(folderOf)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  return names
    .map((name) => ({ name, count: counts.get(folderOf(name)) ?? 0 }))
    .sort((a, b) => a.count - b.count)
    .map(({ name }) => name);
}

/** The names that there is room to read, and the paths of the others. */
export function withinLimits(root: string, all: Iterable<string>): { names: string[]; unread: string[] } {
  const [names, unread]: [string[], string[]] = [[], []];
  let room = MAX_READ.bytes;
  for (const name of all) {
    const size = statOf(join(root, name))?.size ?? 0;
    const cost = size > MAX_FILE_BYTES ? 0 : size;
    if (names.length === MAX_READ.files || cost > room) unread.push(join(root, name));
    else {
      names.push(name);
      room -= cost;
    }
  }
  return { names, unread };
}

export const unreadChange = (root: string, path: string, since: number): Change => ({
  ...{ path, root, before: ABSENT, after: opaque("unread", path) },
  times: timesOf(path, since),
});
