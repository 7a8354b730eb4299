import type { Repository } from "../evidence/repository.ts";
import { shorten } from "../text.ts";
import { readTool } from "./read.ts";
import { searchTool } from "./search.ts";
import type { Lookup, Tool } from "./tool.ts";

export const MAX_TOOL_CALLS = 16;
const MAX_TOTAL_BYTES = 96_000;
const MAX_RESULT_BYTES = 12_000;
const MAX_LINE_CHARS = 2000;
/** A model may ask for several things at once, and so pass the limit before it hears of it. */
const MAX_REFUSALS = 8;

const SPENT = "The tools' limit for this review is reached. Give your verdict now.";

/** The read and search tools for one review, which share its limits on calls and bytes. */
export function reviewTools(repository: Repository, changed: readonly string[]): Tool[] {
  let [calls, refusals, bytesLeft] = [0, 0, MAX_TOTAL_BYTES];

  async function run({ lines, whenCut }: Lookup, input: Record<string, unknown>): Promise<string> {
    if (++calls > MAX_TOOL_CALLS || bytesLeft <= 0) {
      if (++refusals > MAX_REFUSALS) throw new Error("The reviewer went on calling tools past their limit.");
      return SPENT;
    }
    const taken: string[] = [];
    let size = 0;
    for await (const whole of lines(input)) {
      const line = shorten(whole, MAX_LINE_CHARS);
      const bytes = Buffer.byteLength(line) + 1;
      if (size + bytes > MAX_RESULT_BYTES) return [...taken, `(There is more. ${whenCut})`].join("\n");
      bytesLeft -= bytes;
      if (bytesLeft < 0) return [...taken, SPENT].join("\n");
      size += bytes;
      taken.push(line);
    }
    return taken.join("\n");
  }

  return [readTool(repository), searchTool(repository, changed)].map((lookup) => {
    const { name, description, parameters } = lookup;
    return { name, description, parameters, run: (input) => run(lookup, input) };
  });
}
