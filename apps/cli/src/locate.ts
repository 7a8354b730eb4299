import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { openState } from "@reflexkit/guard";
import { nodeFiles as files } from "@reflexkit/hook-sdk/node";
import { lastSession, openProject, type Project } from "@reflexkit/project";
import {
  claudeFolder as claudeFolderOf,
  lastAgentPrompt,
  ownDataFolder,
  pluginsFolder,
} from "@reflexkit/project/agents";

export const claudeFolder = (): string => claudeFolderOf(process.env);

/** Opens the project around the current folder as the hooks do, by working out the variables that they are given. */
export async function locateProject(): Promise<Project> {
  const env = {
    HOME: homedir(),
    CLAUDE_PLUGIN_OPTION_REVIEW: await reviewOption(),
    ...process.env,
    CLAUDE_PLUGIN_ROOT: join(import.meta.dirname, ".."),
    CLAUDE_PLUGIN_DATA: undefined,
  };
  const projectDir = process.cwd();
  const { policy } = await openProject({ env, files, projectDir });
  const uses = await Promise.all(
    (await dataFolders()).map(async (folder) => {
      const store = openState({ env: { CLAUDE_PLUGIN_DATA: folder }, files });
      const records = [lastSession({ store, policy }), lastAgentPrompt({ store, policy })];
      return { folder, at: Math.max(...(await Promise.all(records.map((record) => record.get().catch(() => 0))))) };
    }),
  );
  const { folder } = uses.reduce((latest, use) => (use.at > latest.at ? use : latest));
  return openProject({ env: { ...env, CLAUDE_PLUGIN_DATA: folder }, files, projectDir });
}

/** The host names a plugin's data folder after the marketplace that it came from. The likeliest is first. */
export async function dataFolders(): Promise<string[]> {
  const given = process.env.CLAUDE_PLUGIN_DATA;
  // Some plugins export their own to Claude's Bash.
  if (given && basename(given).startsWith("reflex-")) return [given];
  const parent = join(pluginsFolder(process.env), "data");
  const names = await readdir(parent).catch(() => []);
  const installed = ["reflex-reflexkit", ...names.filter((name) => name.startsWith("reflex-"))];
  return [...installed.map((name) => join(parent, name)), ownDataFolder(process.env)];
}

async function reviewOption(): Promise<string | undefined> {
  const text = await readFile(join(claudeFolder(), "settings.json"), "utf8").catch(() => "{}");
  try {
    const configs: Record<string, { options?: { review?: unknown } }> =
      JSON.parse(text.trim() || "{}").pluginConfigs ?? {};
    const isOff = Object.entries(configs).some(
      ([plugin, { options }]) => /^reflex(?:@|$)/.test(plugin) && String(options?.review) === "false",
    );
    return isOff ? "false" : undefined;
  } catch {
    // The file may hold an opt-out.
    return text.includes('"reflex@') && /"review"\s*:\s*"?false/.test(text) ? "false" : undefined;
  }
}
