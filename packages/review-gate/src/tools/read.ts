import { posix } from "node:path";
import { quoteIfOdd } from "../evidence/diff.ts";
import type { Repository } from "../evidence/repository.ts";
import type { Lookup } from "./tool.ts";

const DEFAULT_LINES = 200;

// One answer for every cause, so that it tells nothing about files which are withheld or lie elsewhere.
const UNAVAILABLE = "Not available: there is no such tracked text file or folder, or it is withheld from review.";

export const readTool = (repository: Repository): Lookup => ({
  name: "read",
  description: "Reads numbered lines of a file of the project as it is after the change, or lists a folder.",
  parameters: {
    type: "object",
    properties: {
      path: { type: "string", description: 'Relative to the project\'s root, which is "."' },
      start: { type: "integer", description: "The first line. 1 by default" },
      end: { type: "integer", description: `The last line. By default, ${DEFAULT_LINES} lines are read` },
    },
    required: ["path"],
  },
  whenCut: "Read on from the next line.",
  async *lines({ path, start, end }) {
    const name = toName(path);
    const file = await repository.read(name);
    if (!file) return yield* list(repository, name);
    const first = Math.max(Math.floor(Number(start)) || 1, 1);
    const last = Math.min(Math.floor(Number(end)) || first + DEFAULT_LINES - 1, file.length);
    for (let number = first; number <= last; number++) yield `${number} ${file[number - 1]}`;
    if (first > last || last < file.length) yield `(The file has ${file.length} lines.)`;
  },
});

async function* list(repository: Repository, folder: string): AsyncIterable<string> {
  const listed = new Set<string>();
  for (const name of await repository.names()) {
    if (name === folder || !isUnder(folder, name)) continue;
    const slash = name.indexOf("/", folder === "." ? 0 : folder.length + 1);
    const entry = slash < 0 ? name : name.slice(0, slash + 1);
    if (listed.has(entry) || !(await repository.allows(name))) continue;
    listed.add(entry);
    yield quoteIfOdd(entry);
  }
  if (listed.size === 0) yield UNAVAILABLE;
}

/** A path from the model, as git would spell it. */
export const toName = (path: unknown): string => posix.normalize(String(path ?? ".")).replace(/(?<=.)\/$/, "");

export const isUnder = (folder: string, name: string): boolean =>
  folder === "." || name === folder || name.startsWith(`${folder}/`);
