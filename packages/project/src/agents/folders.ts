import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Host } from "@reflexkit/hook-sdk";
import { stateFolder } from "@reflexkit/session-store";

type Environment = Host["env"];

export const claudeFolder = (env: Environment): string => env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

export const pluginsFolder = (env: Environment): string =>
  env.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(claudeFolder(env), "plugins");

/** The data folder of a user who does not have the plugin in Claude Code. */
export const ownDataFolder = (env: Environment): string =>
  stateFolder({ HOME: homedir(), ...env, CLAUDE_PLUGIN_DATA: undefined });

/** Where the other agents keep state. They share the Claude Code plugin's folder, so that there is one log and one undo. */
export function sharedDataFolder(env: Environment): string {
  const installed = join(pluginsFolder(env), "installed_plugins.json");
  const isThere = statSync(installed, { throwIfNoEntry: false })?.isFile();
  const marketplace = isThere && /"reflex@([^"]+)"/.exec(readFileSync(installed, "utf8"))?.[1];
  return marketplace
    ? join(pluginsFolder(env), "data", `reflex-${marketplace.replace(/[^\w-]/g, "-")}`)
    : ownDataFolder(env);
}

/** A file whose time of change says when the guard last judged a call in this agent. */
export const lastCallFile = (data: string, host: string): string => join(data, "agents", `last-call-${host}`);
