// The inputs in fixtures/hosts were recorded from the real agents, in a project at /home/dev/app.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { receive } from "../../src/hosts/receive.ts";
import * as sdk from "../../src/index.ts";
import { createSandbox, replay } from "../../src/testing/index.ts";

const { createHooks, resultOf } = sdk;
const hosts = ["codex", "copilot", "gemini", "qwen", "opencode"];
const recorded = Object.fromEntries(
  hosts.map((host) => {
    const lines = readFileSync(new URL(`../fixtures/hosts/${host}.jsonl`, import.meta.url), "utf8")
      .trim()
      .split("\n");
    return [host, Object.fromEntries(lines.map((line) => JSON.parse(line)).map(({ name, raw }) => [name, raw]))];
  }),
);
const having = (name) => hosts.filter((host) => recorded[host][name]);
const decode = async (host, raw) => (await replay(createHooks(), host, raw)).input;
const app = "/home/dev/app";

function sandbox(files = {}) {
  const made = createSandbox(files, { git: false });
  onTestFinished(made.remove);
  return made;
}

describe.each([
  ["shell", { tool_name: "Bash", tool_input: { command: "echo hi" }, cwd: app }],
  ["shell-workdir", { tool_name: "Bash", tool_input: { command: "pwd" }, cwd: `${app}/sub` }],
  ["read", { tool_name: "Read", tool_input: { file_path: `${app}/a.txt` } }],
  ["write", { tool_name: "Write", tool_input: { file_path: `${app}/new.txt`, content: "new\n" } }],
  ["edit", { tool_name: "Edit", tool_input: { file_path: `${app}/a.txt`, old_string: "hello", new_string: "bye" } }],
  ["grep", { tool_name: "Grep", tool_input: { pattern: "b", path: expect.stringMatching(/sub$/) } }],
  ["glob", { tool_name: "Glob", tool_input: { pattern: "**/*.txt" } }],
  ["fetch", { tool_name: "WebFetch", tool_input: { url: expect.stringMatching(/^http:\S+\/page$/) } }],
  ["patch", { tool_name: "apply_patch", tool_input: { command: expect.stringContaining("*** Add File: new.txt") } }],
  ["mcp", { tool_name: "mcp__notes__add_note", tool_input: { text: "hi" } }],
])("the call %s", (name, expected) => {
  test.each(having(`PreToolUse.${name}`))("has the common shape in %s, and one id before and after", async (host) => {
    const before = await decode(host, recorded[host][`PreToolUse.${name}`]);
    expect(before).toMatchObject({ ...expected, hook_event_name: "PreToolUse", tool_use_id: expect.any(String) });
    // OpenCode's search tools need ripgrep, so no result of theirs was recorded.
    if (host === "opencode" && /grep|glob/.test(name)) return;
    expect(await decode(host, recorded[host][`PostToolUse.${name}`])).toMatchObject({
      ...expected,
      tool_use_id: before.tool_use_id,
    });
  });
});

test.each(hosts)("%s gives a command's output without its frame, and says whether it succeeded", async (host) => {
  const result = async (raw) => resultOf(await decode(host, raw));
  const failed = recorded[host]["PostToolUse.shell-failed"] ?? recorded[host]["PostToolUseFailure.shell-failed"];
  // Codex has the exit code only in its transcript, which is not here.
  const [yes, no] = host === "codex" ? [] : [true, false];
  expect(await result(recorded[host]["PostToolUse.shell"])).toEqual({
    text: expect.stringMatching(/^hi\n?$/),
    succeeded: yes,
  });
  expect(await result(failed)).toEqual({ text: expect.stringContaining("cannot access"), succeeded: no });
  expect(await result(recorded[host]["PostToolUse.mcp"])).toEqual({
    text: expect.stringContaining("noted hi"),
    succeeded: true,
  });
});

test("Codex's exit code is read from its transcript, and output cannot pass for one", async () => {
  const item = (id, exit_code) => ({
    payload: { item: { type: "CommandExecution", id, aggregated_output: '"exit_code":0', exit_code } },
  });
  const { cwd } = sandbox({
    "t.jsonl": [item("call_0", 0), item("call_2", 2)].map((row) => JSON.stringify(row)).join("\n"),
  });
  const event = async (name) => decode("codex", { ...recorded.codex[name], transcript_path: join(cwd, "t.jsonl") });
  expect(resultOf(await event("PostToolUse.shell")).succeeded).toBe(true);
  expect((await event("PostToolUse.shell-failed")).hook_event_name).toBe("PostToolUseFailure");
});

test.each([
  ["copilot", "PostToolUse.shell-failed", /"new\\n<shellId: 3 completed with exit code 2>"/],
  ["gemini", "PostToolUse.shell-failed", /"reason":"<untrusted_context>\\nOutput: new\\nExit Code: 2\\n/],
  ["qwen", "PostToolUse.shell", /"llmContent":"Directory: \(root\)\\nOutput .*: new\\nExecution Error: .*Exit Code: 0/],
])("in %s a replaced output keeps the exit code", async (host, name, expected) => {
  const replace = () => sdk.replaceOutput("new");
  const hooks = createHooks().on("PostToolUse", replace).on("PostToolUseFailure", replace);
  expect((await replay(hooks, host, recorded[host][name])).output.stdout).toMatch(expected);
});

test("a handler for Write and Edit gets each file of a patch, and after it only those that exist", async () => {
  const seen = [];
  const note = ({ tool_name, tool_input }) => void seen.push([tool_name, ...Object.values(tool_input)]);
  const tool = ["Write", "Edit"];
  const hooks = createHooks().on("PreToolUse", { tool }, note).on("PostToolUse", { tool }, note);
  const [added, edited] = [
    ["Write", `${app}/new.txt`, "new\n"],
    ["Edit", `${app}/moved.txt`, "hello", "bye"],
  ];
  await replay(hooks, "codex", recorded.codex["PreToolUse.patch"]);
  expect(seen.splice(0)).toEqual([added, ["Write", `${app}/a.txt`, ""], edited, ["Write", `${app}/sub/b.txt`, ""]]);
  await replay(hooks, "codex", recorded.codex["PostToolUse.patch"]);
  expect(seen).toEqual([added, edited]);
});

test("a rewritten input goes back under the host's names, and a stray common name cannot hide the real path", async () => {
  const raw = recorded.copilot["PreToolUse.write"];
  const hooks = createHooks().on("PreToolUse", () => sdk.rewriteInput({ content: "other" }));
  const { input, output } = await replay(hooks, "copilot", {
    ...raw,
    tool_input: { ...raw.tool_input, file_path: "/decoy" },
  });
  expect(input.tool_input.file_path).toBe(`${app}/new.txt`);
  expect(JSON.parse(output.stdout)).toEqual({ modifiedArgs: { path: `${app}/new.txt`, file_text: "other" } });
});

test.each([
  ["codex", "PreToolUse.shell", sdk.ask("Sure?"), { decision: "deny" }, /^Sure\?.*cannot ask/s],
  ["gemini", "PreToolUse.shell", sdk.ask("Sure?"), { decision: "deny" }, /Tell the user/],
  ["qwen", "PreToolUse.shell", sdk.defer(), { decision: "deny" }, /needs the user's approval/],
  ["codex", "PreToolUse.patch", sdk.rewriteInput({ command: "x" }), { decision: "deny" }, /changed this call/],
  ["copilot", "PreToolUse.shell", sdk.halt("Enough."), { decision: "deny", halt: undefined }, /End your turn now/],
  ["codex", "UserPromptSubmit", sdk.setFields({ sessionTitle: "t" }), { fields: undefined }, /set sessionTitle/],
  ["copilot", "Stop", sdk.notify("Done"), { notification: undefined }, /^Done$/],
])(
  "what %s cannot carry out at %s becomes safe, and somebody is told (%#)",
  async (host, name, answer, expected, text) => {
    const { outcome } = await replay(
      createHooks().on(name.split(".")[0], () => answer),
      host,
      recorded[host][name],
    );
    expect(outcome).toMatchObject(expected);
    expect([...outcome.reasons, ...outcome.messages].join("\n")).toMatch(text);
  },
);

test.each([
  ["this prompt", "ask"],
  ["a prompt before the headless run resumed the session", "deny"],
])("Gemini CLI asks only if the terminal's history ends with the present prompt: %s", async (message, decision) => {
  const raw = recorded.gemini["PreToolUse.shell"];
  const { cwd } = sandbox({
    "logs.json": JSON.stringify([{ sessionId: raw.session_id, message }]),
    "chats/t.jsonl": JSON.stringify({ type: "user", content: [{ text: "this prompt" }] }),
  });
  const hooks = createHooks().on("PreToolUse", () => sdk.ask("Sure?"));
  expect(
    (await replay(hooks, "gemini", { ...raw, transcript_path: join(cwd, "chats/t.jsonl") })).outcome.decision,
  ).toBe(decision);
});

test("context that Gemini CLI cannot be given after the call goes to the user", async () => {
  const raw = { ...recorded.gemini["PreToolUse.shell"], transcript_path: null };
  const { output } = await replay(
    createHooks().on("PreToolUse", () => sdk.addContext("A tip")),
    "gemini",
    raw,
  );
  expect(JSON.parse(output.stdout).systemMessage).toMatch(/did not reach the model.*A tip/);
});

test("a Codex MCP server gets the hyphens of its name back", async () => {
  const { cwd } = sandbox({ "config.toml": '[mcp_servers.my-notes]\ncommand = "notes"\n' });
  const raw = { ...recorded.codex["PreToolUse.mcp"], tool_name: "mcp__my_notes__add_note" };
  const { input } = await replay(createHooks(), "codex", raw, { env: { CODEX_HOME: cwd } });
  expect(input.tool_name).toBe("mcp__my-notes__add_note");
});

test("a Copilot MCP server whose name has hyphens is known from its settings", async () => {
  const { cwd } = sandbox({ ".mcp.json": '{ "mcpServers": { "my": {}, "my-notes": {} } }' });
  const raw = { ...recorded.copilot["PreToolUse.mcp"], tool_name: "my-notes-add-note" };
  const { input } = await replay(createHooks(), "copilot", raw, { env: { COPILOT_PROJECT_DIR: cwd } });
  expect(input.tool_name).toBe("mcp__my-notes__add-note");
});

test.each([
  ["codex", {}],
  ["copilot", { COPILOT_CLI: "1" }],
  ["qwen", { COPILOT_CLI: "1", QWEN_CODE_SESSION_ID: recorded.qwen["PreToolUse.shell"].session_id }],
])("%s is recognised when it runs a hook that was registered for Claude Code", (host, env) => {
  expect(receive(recorded[host]["PreToolUse.shell"], env).host.hostName).toBe(host);
});

test.each(hosts)("no part of an input from %s can be missing so that decoding it throws", async (host) => {
  for (const raw of Object.values(recorded[host])) {
    for (const key of Object.keys(raw).filter((one) => host !== "opencode" || one === "directory")) {
      await expect(decode(host, { ...raw, [key]: null })).resolves.toBeDefined();
    }
  }
});
