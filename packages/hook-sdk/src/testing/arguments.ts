import type { ProcessOptions } from "./binary.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Script } from "./script.ts";

export interface ClaudeOptions extends ProcessOptions {
  sandbox: Sandbox;
  /** Claude Code really runs each scripted call that no hook stops. Script harmless ones only. */
  script?: Script;
  /** Plugin folders to load. */
  plugins?: readonly string[];
  /** Added to the settings, such as `{ hooks }`. */
  settings?: object;
  mcpServers?: Record<string, object>;
  /** `managed` is how Team and Enterprise plans run; `mods-off` also refuses in-process hooks. */
  mode?: keyof typeof managedSettings;
  /** The tools that need no permission. By default the file tools, Bash, Skill, Agent and the MCP servers given. */
  allow?: readonly string[];
  permissionMode?: "manual" | "acceptEdits" | "plan" | "dontAsk" | "auto";
  /** The id of an earlier session in the same sandbox. */
  resume?: string;
  /** Reports each hook process in `events`. On by default; turn it off for sessions of thousands of calls. */
  hookEvents?: boolean;
  args?: readonly string[];
}

const managed = { permissions: { deny: ["WebFetch"] } };
const managedSettings = {
  personal: undefined,
  managed,
  "mods-off": {
    ...managed,
    pluginConfigs: { "cc-plugin-sec-default@builtin": { options: { allowManagedModsOnly: true } } },
  },
};

const usualTools = ["Bash", "Read", "Edit", "Write", "NotebookEdit", "Grep", "Glob", "Skill", "Agent"];

export function toArguments(options: ClaudeOptions): string[] {
  const { plugins = [], mcpServers, mode = "personal", hookEvents = true, args = [] } = options;
  const allow = options.allow ?? [...usualTools, ...Object.keys(mcpServers ?? {}).map((name) => `mcp__${name}`)];
  const flags = {
    "output-format": "stream-json",
    "permission-mode": options.permissionMode ?? "manual",
    allowedTools: allow.join(","),
    resume: options.resume,
    settings: JSON.stringify(options.settings),
    "managed-settings": JSON.stringify(managedSettings[mode]),
    "mcp-config": JSON.stringify(mcpServers && { mcpServers }),
  };
  return [
    ...Object.entries(flags).flatMap(([flag, value]) => (value ? [`--${flag}`, value] : [])),
    ...plugins.flatMap((folder) => ["--plugin-dir", folder]),
    ...(hookEvents ? ["--include-hook-events"] : []),
    ...args,
    "--verbose",
    "--print",
  ];
}
