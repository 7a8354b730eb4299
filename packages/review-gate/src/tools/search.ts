import { quoteIfOdd } from "../evidence/diff.ts";
import type { Repository } from "../evidence/repository.ts";
import { MAX_CODE_LINE } from "../evidence/syntax.ts";
import { shorten } from "../text.ts";
import { isUnder, toName } from "./read.ts";
import type { Lookup } from "./tool.ts";

const SEARCHABLE = /^[^\0\n]{2,200}$/;

export const searchTool = (repository: Repository, changed: readonly string[]): Lookup => ({
  name: "search",
  description: "Finds the lines of the project's files that contain a text. The text is literal and case-sensitive.",
  parameters: {
    type: "object",
    properties: {
      text: { type: "string", description: "2 to 200 characters on one line. Not a regular expression" },
      path: { type: "string", description: "Searches only this file or folder" },
    },
    required: ["text"],
  },
  whenCut: "Search for a longer text, or give a path.",
  async *lines({ text, path }) {
    if (typeof text !== "string" || !SEARCHABLE.test(text))
      return yield "`text` must be 2 to 200 characters on one line.";
    const folder = toName(path);
    // Git does not search new files that it does not track yet.
    const candidates = new Set([...(await repository.findText(text)).map(({ name }) => name), ...changed]);
    let found = false;
    for (const name of [...candidates].filter((each) => isUnder(folder, each))) {
      // The masked text decides, or a search could confirm a guess at a secret.
      for (const [index, line] of ((await repository.read(name)) ?? []).entries()) {
        if (!line.includes(text)) continue;
        found = true;
        yield `${quoteIfOdd(name)}:${index + 1}: ${shorten(line.trim(), MAX_CODE_LINE)}`;
      }
    }
    if (!found) yield "No line contains this text.";
  },
});
