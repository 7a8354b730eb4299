import type { Host } from "@reflexkit/hook-sdk";
import { folderCache, type SettingsCache } from "@reflexkit/rule-engine";

/** Spares validating settings that have not changed, and passes a file's last good version from process to process. */
export function settingsCache({ env, files }: Pick<Host, "env" | "files">): SettingsCache | undefined {
  const { CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PLUGIN_DATA: data } = env;
  if (!plugin || !data) return undefined;
  // Each install or build writes hooks.json anew, so other code never takes an entry for its own.
  // The copies that other agents run have no such file, and an update changes their folder.
  const stamp = async () => (await files.stat(`${plugin}/hooks/hooks.json`)) ?? files.stat(plugin);
  const version = async () => `${plugin} ${(await stamp())?.mtimeMs}`;
  return folderCache(files, `${data}/settings-cache`, version);
}
