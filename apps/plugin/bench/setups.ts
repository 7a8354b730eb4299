import { join } from "node:path";
import { type ClaudeOptions, createSandbox } from "@reflexkit/hook-sdk/testing";

export interface Setup extends Pick<ClaudeOptions, "plugins" | "settings" | "mode"> {
  rules?: object[];
  /** Calls that the session makes before any is timed. */
  earlierCalls?: number;
}

const peer = join(import.meta.dirname, "../../../node_modules/cc-safety-net/dist/bin/cc-safety-net.js");
const pluginDir = process.env.REFLEX_PLUGIN_DIR ?? join(import.meta.dirname, "..");

const hook = (command: string, ...args: string[]) => ({
  settings: { hooks: { PreToolUse: [{ hooks: [{ type: "command", command, args }] }] } },
});

/** It hears each call's check and its result, as a guard must, and passes both on. */
const idleMod = createSandbox({
  ".claude-plugin/plugin.json": JSON.stringify({ name: "idle" }),
  "hooks/hooks.json": JSON.stringify({ modules: ["./mod.js"] }),
  "hooks/mod.js": `export function register(on) {
    on("tool.check", ($, event, next) => next(event));
    on("tool.run", ($, event, next) => next(event));
  }`,
});

export const setups = {
  bare: {},
  idleMod: { plugins: [idleMod.cwd] },
  idleProcess: hook("/bin/true"),
  idleNode: hook("node", "-e", "0"),
  peer: hook("node", peer, "hook", "--coding-cli"),
  plugin: { plugins: [pluginDir, join(pluginDir, "../mod")] },
} satisfies Record<string, Setup>;

/** Each form of rule in turn. None matches a timed call. */
export const manyRules = Array.from({ length: 1000 }, (_, index) => ({
  name: `rule-${index}`,
  action: "reject",
  message: "Do it another way.",
  ...[
    { on: "bash", command: `tool${index} deploy`, flags: ["--force"] },
    { on: "bash", pattern: `.*drop table t${index}\\b.*` },
    { on: ["read", "write"], path: `vendor${index}/**` },
    { on: "read", pattern: `.*\\.secret${index}` },
  ][index % 4],
}));

export function toOptions({ rules, earlierCalls: _, ...options }: Setup): ClaudeOptions {
  const sandbox = createSandbox(rules ? { ".reflex/reflex.json": JSON.stringify({ rules }, null, 2) } : {});
  return { ...options, sandbox, hookEvents: false, timeoutMs: 30 * 60_000 };
}
