import { type Cause, classifyExit } from "./failures.ts";
import { type Launch, spawnProgram } from "./process.ts";

/** Older versions ignore the switches that they do not know, and so keep tools that can read and send other files. */
export const MIN_CODEX_VERSION = "0.153.4";

/** Codex's version, or why that Codex cannot be used. */
export async function checkVersion(launch: Launch): Promise<string | Cause> {
  const exit = await spawnProgram(launch, ["--version"]);
  const version = /\d+\.\d+\.\d\S*/.exec(exit.stdout)?.[0];
  if (!version) return classifyExit(exit);
  if (version.localeCompare(MIN_CODEX_VERSION, "en", { numeric: true }) >= 0) return version;
  return {
    kind: "too-old",
    message: `Codex ${version} is too old: a private turn needs ${MIN_CODEX_VERSION} or later.`,
  };
}
