import { homedir } from "node:os";
import { resolve } from "node:path";
import { realPath } from "../paths.ts";
import { statOf } from "./content.ts";
import type { Screen } from "./screen.ts";

const MAX_WORDS = 200;
const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=\/)/;
const PATH_FIELD = /path|file|command|glob/i;

/** The withheld files that a command, or a path or command among a tool's input, names directly or by a link. */
export async function withheldNamedBy(screen: Screen, folder: string, input: unknown): Promise<string[]> {
  const texts =
    input instanceof Object
      ? Object.entries(input)
          .filter(([key]) => PATH_FIELD.test(key))
          .map(([, value]) => value)
      : [input];
  const words = texts.flatMap((text) => (typeof text === "string" ? [text, ...text.split(/[\s"'`=<>|;&(),:]+/)] : []));
  const paths = [...new Set(words)]
    .filter((word) => /^[^\n\0]{1,1000}$/.test(word))
    .slice(0, MAX_WORDS)
    .flatMap((word) => {
      const path = resolve(folder, word.replace(HOME, homedir));
      if (statOf(path)) return [path, realPath(path)];
      // A word such as `process.env` only looks like a file.
      return /^\.|[\\/]/.test(word) ? [path] : [];
    });
  return screen.withheldAmong(new Set(paths));
}
