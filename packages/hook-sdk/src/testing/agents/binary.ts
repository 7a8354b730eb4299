import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join, resolve } from "node:path";
import type { HostName } from "../../context.ts";
import { findClaude } from "../binary.ts";

const platform = `${process.platform}-${process.arch}`;

/** Each agent's package, and its program as installed without scripts. */
const programs = {
  codex: ["@openai/codex", "@openai/codex/bin/codex.js"],
  copilot: ["@github/copilot", `@github/copilot-${platform}/copilot`],
  gemini: ["@google/gemini-cli", "@google/gemini-cli/bundle/gemini.js"],
  qwen: ["@qwen-code/qwen-code", "@qwen-code/qwen-code/cli-entry.js"],
  opencode: ["opencode-ai", `opencode-${platform}/bin/opencode`],
} as const;

/** An agent's program in the `node_modules` of this folder or one above it, or else on the PATH. */
export function findAgent(host: HostName, folder = "."): string {
  if (host === "claude") return findClaude();
  const [name, file] = programs[host];
  const installed = createRequire(resolve(folder, "package.json")).resolve.paths(name) ?? [];
  const found = [
    ...installed.map((modules) => join(modules, file)),
    ...(process.env.PATH?.split(delimiter).filter(Boolean) ?? []).map((one) => join(one, host)),
  ].find((path) => existsSync(path));
  if (!found) throw new Error(`The agent ${host} was not found. Run: npm install --save-dev ${name}`);
  return found;
}
