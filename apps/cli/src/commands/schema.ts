import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "../command.ts";

export const schema: Command = {
  name: "schema",
  summary: "Print the JSON Schema of the settings file, for your editor",
  examples: ["schema > .reflex/reflex.schema.json"],
  async run() {
    const text = await readFile(join(import.meta.dirname, "reflex.schema.json"), "utf8");
    return { data: JSON.parse(text), lines: [text] };
  },
};
