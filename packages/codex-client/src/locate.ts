import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";

export type Environment = Record<string, string | undefined>;

export interface CodexLocation {
  /** The path of the program. By default it is looked up on the PATH of `env`. */
  path?: string;
  /** Contains PATH, CODEX_HOME and the provider's key. `process.env` by default. */
  env?: Environment;
}

const ENDINGS = process.platform === "win32" ? [".exe", ".cmd"] : [""];

/** The path of the Codex program, or undefined when it is not installed. Starts no process. */
export const findCodex = (location?: CodexLocation): string | undefined => find("codex", location);

/** The same for Claude Code. */
export const findClaude = (location?: CodexLocation): string | undefined => find("claude", location);

function find(name: string, { path, env = process.env }: CodexLocation = {}): string | undefined {
  // A relative PATH entry would let the project that is being reviewed supply the program.
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute);
  const candidates = path
    ? [resolve(path)]
    : folders.flatMap((folder) => ENDINGS.map((ending) => join(folder, name + ending)));
  return candidates.find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
