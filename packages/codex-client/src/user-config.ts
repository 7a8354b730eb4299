import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parse } from "smol-toml";
import type { Environment } from "./locate.ts";

export interface UserConfig {
  /** The environment for Codex. */
  env: Environment;
  /** The MCP servers in the user's own config.toml. */
  servers: string[];
}

const CLAUDES_OWN = /^(ANTHROPIC_|CLAUDE)/i;

/** Looks at the user's config.toml. One that is missing or broken is for Codex to deal with. */
export async function readUserConfig(env: Environment): Promise<UserConfig> {
  const home = resolve(env.CODEX_HOME || join(env.HOME || homedir(), ".codex"));
  const config: Record<string, unknown> = await readFile(join(home, "config.toml"))
    .then((bytes) => parse(new TextDecoder().decode(bytes)))
    .catch(() => ({}));
  // A gateway may serve both vendors with one key, which its provider entry then names.
  const providers = JSON.stringify(config.model_providers ?? {});
  const kept = Object.entries(env).filter(([name]) => !CLAUDES_OWN.test(name) || providers.includes(`"${name}"`));
  return {
    // Codex starts in another folder, where a relative CODEX_HOME would mean something else.
    env: { ...Object.fromEntries(kept), ...(env.CODEX_HOME && { CODEX_HOME: home }) },
    servers: Object.keys(config.mcp_servers ?? {}),
  };
}
