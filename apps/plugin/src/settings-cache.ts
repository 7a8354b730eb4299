import type { Host } from "@reflexkit/hook-sdk";
import type { SettingsCache } from "@reflexkit/rule-engine";

/** Spares each command hook from loading the validator and checking settings that have not changed. */
export function settingsCache({ env, files }: Pick<Host, "env" | "files">): SettingsCache | undefined {
  const { CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PLUGIN_DATA: data } = env;
  if (!plugin || !data) return undefined;
  // Each install or build writes hooks.json anew, so other code never takes an entry for its own.
  const heading = async () => `${plugin} ${(await files.stat(`${plugin}/hooks/hooks.json`))?.mtimeMs}\n`;
  // An entry says what it was made from, so 256 files can serve any number of projects.
  const pathOf = (key: string) => `${data}/settings-cache/${key.slice(-2)}`;
  return {
    async get(key) {
      const [entry, expected] = await Promise.all([files.read(pathOf(key)), heading()]);
      return entry.startsWith(expected) ? entry.slice(expected.length) : undefined;
    },
    set: async (key, value) => files.write(pathOf(key), (await heading()) + value),
  };
}
