import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findAgent } from "@reflexkit/hook-sdk/testing";

export const repository = join(import.meta.dirname, "../../../..");

/** Where `scripts/install-agents.ts` puts the agents. */
const folder = join(repository, ".agents");

export const otherHosts = ["codex", "copilot", "gemini", "qwen", "opencode"] as const;
export const hosts = ["claude", ...otherHosts];

/** Copilot CLI unpacks 235 MB into its cache at its first start, so all runs share one. */
export const agentOptions = (host, sandbox) => ({
  host,
  sandbox,
  binary: findAgent(host, folder),
  env: host === "copilot" ? { XDG_CACHE_HOME: join(folder, "cache") } : {},
});

/** One agent's column of the table in docs/agents.md, by the rows' titles. */
export function documented(host) {
  const page = readFileSync(join(repository, "docs/agents.md"), "utf8");
  const [, , ...rows] = page
    .split("## What works where")[1]
    .match(/(?:^\|.*\n)+/m)[0]
    .trim()
    .split("\n");
  const cells = rows.map((row) => row.split("|").map((cell) => cell.trim()));
  return Object.fromEntries(cells.map(([, title, ...results]) => [title, results[hosts.indexOf(host)]]));
}
