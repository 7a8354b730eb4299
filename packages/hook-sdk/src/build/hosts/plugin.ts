import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe } from "../describe.ts";
import { write, writeHooksFile } from "../install.ts";
import { type Manifest, quote } from "../manifest.ts";
import type { Plugin } from "../plugin.ts";
import { type OtherHost, toHostManifest } from "./manifest.ts";

/** Each of these files wins over `.claude-plugin/plugin.json` in its host, so that one folder can serve them all. */
const manifests: Partial<Record<OtherHost, string>> = {
  codex: ".codex-plugin/plugin.json",
  copilot: ".plugin/plugin.json",
  qwen: "qwen-extension.json",
};

/** A plugin's hooks for another host, and the means to write them. The host's manifest is written only if it is missing. */
export function pluginHooks(host: OtherHost, root: string, script: string) {
  const file = manifests[host];
  if (!file) throw new Error(`A plugin cannot be built for ${host}. Leave out --plugin to add the hooks to a project.`);
  const command = `node ${quote(`\${CLAUDE_PLUGIN_ROOT}/${script}`)} --lane=wait --host=${host}`;
  const manifest: Manifest = toHostManifest(host, describe(root, script, script, host), command);
  const config = `hooks/${host}.json`;
  const install = async ({ name, version }: Plugin) => {
    await writeHooksFile(join(root, config), { hooks: manifest });
    const content = `${JSON.stringify({ name, version, hooks: `./${config}` }, null, 2)}\n`;
    if (!existsSync(join(root, file))) await write(join(root, file), content);
  };
  return { manifest, config, install };
}
