import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type BuildOptions, build } from "@reflexkit/hook-sdk/build";
import plugin from "../.claude-plugin/plugin.json" with { type: "json" };

/** In its agent, each of these is read instead of `.claude-plugin/plugin.json`. */
export const AGENT_MANIFESTS = {
  codex: ".codex-plugin/plugin.json",
  copilot: ".plugin/plugin.json",
  qwen: "qwen-extension.json",
} as const;

/** Builds the guard for the other agents into the plugin at `root`, and gives the results of the two bundles. */
export async function generateForAgents(root: string, esbuild: BuildOptions["esbuild"]) {
  const entry = join(import.meta.dirname, "../src/agents.ts");
  const common = { root, entry, esbuild, install: false };
  const command = await build({ ...common, host: "gemini", outdir: "dist/agents", compileCache: true });
  const inProcess = await build({ ...common, host: "opencode", outdir: "dist/opencode" });

  for (const host of ["codex", "copilot", "qwen"] as const) {
    const { name, version, license } = plugin;
    const description = "Guards tool calls with the rules in .reflex/reflex.json.";
    // The skills are Claude Code's alone, so the agent is pointed at a folder that has none.
    const manifest = { name, version, description, license, hooks: `./hooks/${host}.json`, skills: "./hooks" };
    const path = join(root, AGENT_MANIFESTS[host]);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
    await build({ root, host, target: "plugin", entry: command.script, bundle: false });
  }
  // Given the repository, Qwen Code reads the qwen-extension.json at its top, and takes all of it as the extension.
  const hooks = readFileSync(join(root, "hooks/qwen.json"), "utf8");
  writeFileSync(join(root, "hooks/qwen-repository.json"), hooks.replaceAll("}/dist/", "}/apps/plugin/dist/"));
  return [command, inProcess];
}
