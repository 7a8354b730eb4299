import { join } from "node:path";
import { type ClaudeOptions, createSandbox } from "@reflexkit/hook-sdk/testing";

export interface Setup extends Pick<ClaudeOptions, "plugins" | "settings" | "mode"> {
  rules?: object[];
  /** Calls that the session makes before any is timed. */
  earlierCalls?: number;
}

const peer = join(import.meta.dirname, "../../../node_modules/cc-safety-net/dist/bin/cc-safety-net.js");
const peerHook = { type: "command", command: "node", args: [peer, "hook", "--coding-cli"] };

/** A mod that runs `code` before each call, and the shell hook that a fallback needs, which does nothing. */
const floor = (code: string) => ({
  plugins: [
    createSandbox({
      ".claude-plugin/plugin.json": JSON.stringify({ name: "floor" }),
      "hooks/mod.js": `export function register(on) {
        on("tool.call", async ($, event, next) => { ${code}; return next(event); });
      }`,
      "hooks/hooks.json": JSON.stringify({
        modules: ["./mod.js"],
        hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "exit 0" }] }] },
      }),
    }).cwd,
  ],
});

/** What a guard must ask to follow `cd`, edits to its two settings files, and links. */
const LOOK_UP = `const paths = ["../.config/reflexkit/reflex.json", ".reflex/reflex.json", event.file_path];
  await Promise.allSettled([$.session.cwd(), ...paths.filter(Boolean).map((path) => $.fs.stat(path, { resolve: true }))])`;

export const setups = {
  bare: {},
  idle: floor(""),
  lookUp: floor(LOOK_UP),
  idleNode: {
    settings: { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "node", args: ["-e", "0"] }] }] } },
  },
  peer: { settings: { hooks: { PreToolUse: [{ hooks: [peerHook] }] } } },
  plugin: { plugins: [process.env.REFLEX_PLUGIN_DIR ?? join(import.meta.dirname, "..")] },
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
