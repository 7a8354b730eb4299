import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { toHostManifest } from "../../src/build/hosts/manifest.ts";
import { mergeSettings } from "../../src/build/install.ts";
import { quote } from "../../src/build/manifest.ts";
import { createHooks } from "../../src/index.ts";
import { toEntries } from "../../src/protocol/entries.ts";
import { createSandbox } from "../../src/testing/index.ts";

const manifestOf = (host, hooks) => toHostManifest(host, toEntries(hooks.routes, host), 'node "ours.mjs" --lane=wait');
const nothing = () => {};

test.each([
  ["codex", "PostToolUse", ["Write"], ["apply_patch"], ["Bash", "mcp__a__b"]],
  ["copilot", "PostToolUse", "Write", ["Write", "Edit"], ["Read"]],
  ["copilot", "PostToolUse", "mcp__a__b", ["a-b"], ["Bash"]],
  ["gemini", "AfterTool", /^(Read|mcp__.+)$/, ["read_file", "mcp_a_b"], ["write_file"]],
  ["qwen", "PostToolUse", ["Bash", "todo_write"], ["run_shell_command", "monitor", "todo_write"], ["read_file"]],
])("the matcher in %s at %s for %s has the host's own names", (host, event, tool, passed, stopped) => {
  const [{ matcher }] = manifestOf(host, createHooks().on("PostToolUse", { tool }, nothing))[event];
  expect([...passed, ...stopped].filter((name) => new RegExp(matcher).test(name))).toEqual(passed);
});

test.each([
  ["codex", "PreCompact", {}, "Codex has no PreCompact event"],
  ["opencode", "SessionEnd", {}, "OpenCode has no SessionEnd event"],
  ["gemini", "Stop", { background: true }, "Gemini CLI cannot run a Stop handler in the background"],
])(
  "a build for %s fails for a %s handler that it cannot run, unless that is left out",
  (host, event, options, message) => {
    expect(() => manifestOf(host, createHooks().on(event, options, nothing))).toThrow(message);
    expect(manifestOf(host, createHooks().on(event, { ...options, hosts: ["claude"] }, nothing))).toEqual({});
  },
);

const theirs = '{ "hooks": [{ "type": "command", "command": "lint" }] }';

test.each([
  '{\n  // Mine\n  "theme": "dark" // really\n}\n',
  '\uFEFF{\r\n\t"theme": "dark",\r\n}',
  `{\n  "hooks": {\n    "disabled": ["x"],\n    "enabled": true,\n    "Stop": [\n      ${theirs} /* keep */\n    ] // last\n  }\n}\n`,
])("settings %# keep their text through two installs and an uninstall", async (text) => {
  const { cwd, read, remove } = createSandbox({ "settings.json": text }, { git: false });
  onTestFinished(remove);
  const manifest = manifestOf("codex", createHooks().on("Stop", nothing).on("PreToolUse", nothing));
  const merge = async (hooks) => {
    await mergeSettings(join(cwd, "settings.json"), hooks, "ours.mjs");
    return read("settings.json");
  };
  const once = await merge(manifest);
  expect(once.match(/ours\.mjs/g)).toHaveLength(2);
  expect(await merge(manifest)).toBe(once);
  expect(await merge({})).toBe(text);
});

test("a path stays text in a command, or is refused", () => {
  expect(["/my hooks/a.mjs", "/$HOME`id`/a.mjs", "$DIR/it's.mjs"].map(quote)).toEqual([
    '"/my hooks/a.mjs"',
    "'/$HOME`id`/a.mjs'",
    `"$DIR/it's.mjs"`,
  ]);
  expect(() => quote("$DIR/$(id).mjs")).toThrow("A shell would interpret the $");
});
