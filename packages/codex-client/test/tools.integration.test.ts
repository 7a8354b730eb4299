import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { folder, lookUp, realCodex, wrapper } from "./support.ts";

const call = (word) => ({ tool: { name: "look_up", arguments: { word } } });
const toolsFailed = (words) => ({
  ok: false,
  failure: { kind: "tools-failed", message: expect.stringMatching(words) },
});

test.for([undefined, "gpt-5.5"])("The model %s can call the caller's tools, and has no shell", async (model) => {
  const shell = { tool: { name: "exec_command", arguments: { cmd: "true" } } };
  const resources = { tool: { name: "list_mcp_resources", arguments: { server: "caller_tools" } } };
  const codex = await realCodex({ script: [call("é\n中"), shell, resources, "PASS"] });
  const events = [];
  const result = await codex.run({ model, tools: [lookUp], onEvent: (event) => events.push(event) });
  expect(result).toMatchObject({ ok: true, text: "PASS" });
  expect(codex.requests[2].toolOutputs).toEqual([
    expect.stringMatching(/é(\n|\\n)中 is a word/),
    "unsupported call: exec_command",
  ]);
  expect(events).toContainEqual({ type: "tool", name: "look_up" });
});

test("The tools work when the temporary folder's path is too long for a socket", async () => {
  const codex = await realCodex({ script: [call("a"), "PASS"] });
  const deep = join(folder(), "x".repeat(120));
  mkdirSync(deep);
  vi.stubEnv("TMPDIR", deep);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await codex.run({ tools: [lookUp] })).toMatchObject({ ok: true });
  expect(codex.requests[1].toolOutputs[0]).toContain("a is a word");
});

test("A tool that throws fails the turn, whatever the model says next", async () => {
  const codex = await realCodex({ script: [call("a"), "PASS"] });
  const broken = { ...lookUp, run: () => Promise.reject(new Error("No disk.")) };
  expect(await codex.run({ tools: [broken] })).toMatchObject(toolsFailed("The tool look_up failed: No disk."));
});

/** The real Codex, with one change to the tool server's entry. */
const withEntry = (change) =>
  wrapper(`for arg do
  shift
  case "$arg" in mcp_servers=*) arg=$(printf %s "$arg" | sed '${change}');; esac
  set -- "$@" "$arg"
done
exec codex "$@"`);

test.for([
  ["does not start", "s/process.stdin.pipe/missing/", /MCP server/],
  ["is turned off", "s/required=true/enabled=false/", /did not load the tools/],
  ["is refused", 's/required=true/default_tools_approval_mode="prompt",&/', /could not call look_up/],
  [
    "dies in a call",
    "s/process.stdin.pipe/process.stdin.on(`data`,(d)=>d.includes(`tools\\/call`)\\&\\&process.exit()).pipe/",
    /could not call look_up/,
  ],
])("A tool server that %s is a named failure", async ([, change, words]) => {
  const codex = await realCodex({ script: [call("a"), "PASS"] });
  expect(await codex.run({ tools: [lookUp], path: withEntry(change) })).toMatchObject(toolsFailed(words));
});
