import { resolve } from "node:path";
import { realPath } from "../paths.ts";
import { statOf } from "./content.ts";
import type { Screen } from "./screen.ts";

const MAX_WORDS = 200;
const PATH_FIELD = /path|file|command|glob/i;

/** Whether a command, or a path or command among a tool's input, names a withheld file or a link to one. */
export async function namesWithheld(screen: Screen, folder: string, input: unknown): Promise<boolean> {
  const texts =
    input instanceof Object
      ? Object.entries(input)
          .filter(([key]) => PATH_FIELD.test(key))
          .map(([, value]) => value)
      : [input];
  const words = texts.flatMap((text) => (typeof text === "string" ? [text, ...text.split(/[\s"'`=<>|;&(),:]+/)] : []));
  for (const word of [...new Set(words)].filter((word) => /^[^\n\0]{1,1000}$/.test(word)).slice(0, MAX_WORDS)) {
    const path = resolve(folder, word);
    // A word such as `process.env` only looks like a file.
    if (!statOf(path) && !/^\.|[\\/]/.test(word)) continue;
    if ((await screen.withholds(path)) || (await screen.withholds(realPath(path)))) return true;
  }
  return false;
}
