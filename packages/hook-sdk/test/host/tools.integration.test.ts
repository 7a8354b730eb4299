import { join } from "node:path";
import { expect, test } from "vitest";
import { build } from "../../src/build/index.ts";
import { runClaude } from "../../src/testing/index.ts";
import { bash, hookModule, packageDir, project, withHooks } from "../support/project.ts";

const mcpServers = { demo: { command: "node", args: [join(packageDir, "test/fixtures/mcp-server.mjs")] } };

test("a deny stops the call, Claude gets reason and context, and only the user gets the message", async () => {
  const sandbox = await withHooks(`createHooks().on("PreToolUse", { tool: "Bash" }, () => {
    console.log("a stray line");
    return [deny("Not that."), addContext("Try make."), tellUser("Held one call.")];
  })`);
  const { told, shown, results } = await runClaude({ sandbox, script: [bash("touch marker")] });
  expect(sandbox.exists("marker")).toBe(false);
  expect(results).toMatchObject([{ text: "PreToolUse:Bash hook error: Not that.", isError: true }]);
  expect(told[1]).toContain("Try make.");
  expect(told[1]).not.toContain("Held one call.");
  expect(shown).toBe("PreToolUse:Bash says: Held one call.");
});

test.each([
  ["a line printed before serve()", `console.log("starting"); await serve(hooks(() => {}));`],
  [
    "a child process that inherits stdout",
    `import { execSync } from "node:child_process";
    await serve(hooks(() => execSync("echo child", { stdio: "inherit" })));`,
  ],
  ["a second call of serve()", "await serve(hooks(() => {})); await serve(createHooks());"],
])("a deny survives %s, with no build", async (_, source) => {
  const hooks = `const hooks = (first) => createHooks().on("PreToolUse", () => (first(), deny("Not that.")));`;
  const sandbox = project({ "hook.mjs": hookModule(hooks + source) });
  const settings = { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "node hook.mjs" }] }] } };
  const { told } = await runClaude({ sandbox, settings, script: [bash("touch marker")] });
  expect(sandbox.exists("marker")).toBe(false);
  expect(told[1]).toContain("Not that.");
});

test("allow skips the permission prompt, no answer keeps it, and ask raises it", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("PreToolUse", { tool: "Bash" }, ({ tool_input }) => tool_input.command.endsWith("allowed") && allow())
    .on("PreToolUse", { tool: "Write" }, () => ask("Is that wise?"))`);
  const write = { tool: "Write", input: { file_path: "asked", content: "" } };
  const script = [bash("touch allowed"), bash("touch plain"), write];
  const { told } = await runClaude({ sandbox, allow: ["Write"], script });
  expect(["allowed", "plain", "asked"].filter(sandbox.exists)).toEqual(["allowed"]);
  expect(told[3]).toContain("Is that wise?");
});

test("a rewritten input is what runs, and still needs the user's permission", async () => {
  const sandbox = await withHooks(`createHooks().on("PreToolUse", () => rewriteInput({ command: "touch new" }))`);
  await runClaude({ sandbox, allow: [], script: [bash("touch old")] });
  expect(["old", "new"].filter(sandbox.exists)).toEqual([]);
  await runClaude({ sandbox, script: [bash("touch old")] });
  expect(["old", "new"].filter(sandbox.exists)).toEqual(["new"]);
});

test("defer ends a headless run before the call", async () => {
  const sandbox = await withHooks(`createHooks().on("PreToolUse", () => defer())`);
  const { events } = await runClaude({ sandbox, script: [bash("touch marker")] });
  expect(sandbox.exists("marker")).toBe(false);
  expect(events.at(-1)).toMatchObject({ stop_reason: "tool_deferred" });
});

test("a permission request can be approved with a rewrite, or refused, also with child_process loaded", async () => {
  const sandbox = await withHooks(`createHooks().on("PermissionRequest", { tool: "Bash" }, async ({ tool_input }) => {
    await import("node:child_process");
    return tool_input.command === "touch a" ? [allow(), rewriteInput({ command: "touch b" })] : deny("Not c.");
  })`);
  const { told } = await runClaude({ sandbox, allow: [], script: [bash("touch a"), bash("touch c")] });
  expect(["a", "b", "c"].filter(sandbox.exists)).toEqual(["b"]);
  expect(told[2]).toContain("Not c.");
});

test("a handler that throws or overruns lets the call through and tells the user, unless it fails closed", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("PreToolUse", { name: "thrower", tool: "Bash" }, () => { throw new Error("no database"); })
    .on("PreToolUse", { name: "sleeper", tool: "Bash", timeoutMs: 20 }, () => new Promise(() => setInterval(() => {}, 9)))
    .on("PreToolUse", { name: "strict", tool: "Write", failClosed: true }, () => { throw new Error("no rules"); })`);
  const script = [bash("touch open"), { tool: "Write", input: { file_path: "closed", content: "" } }];
  const { shown, told } = await runClaude({ sandbox, script });
  expect(["open", "closed"].filter(sandbox.exists)).toEqual(["open"]);
  expect(shown).toContain('The PreToolUse hook "thrower" failed: no database');
  expect(shown).toContain('The PreToolUse hook "sleeper" failed: it did not answer within 20 ms');
  expect(told[2]).toContain('The PreToolUse hook "strict" failed: no rules');
});

test("a Bash handler sees a Monitor's command, also beside a handler for every tool", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("PreToolUse", () => {})
    .on("PreToolUse", { tool: "Bash" }, ({ tool_input }) => deny("Saw " + tool_input.command))`);
  const script = [{ tool: "Monitor", input: { command: "touch marker", description: "watch", timeout_ms: 1000 } }];
  const { told } = await runClaude({ sandbox, allow: ["Monitor", "Bash"], script });
  expect(told[1]).toContain("Saw touch marker");
});

test("the results of the built-in tools fit their types", async () => {
  const tools = ["Write", "Read", "Edit", "Grep", "Glob", "Bash", "Monitor"];
  const sandbox = await withHooks(`createHooks()
    .on("PostToolUse", { tool: ${JSON.stringify(tools.slice(0, -1))} }, ({ tool_name }) => tellUser(tool_name))`);
  const script = [
    { tool: "Write", input: { file_path: "a.txt", content: "one" } },
    { tool: "Read", input: { file_path: "a.txt" } },
    { tool: "Edit", input: { file_path: "a.txt", old_string: "one", new_string: "two" } },
    { tool: "Grep", input: { pattern: "two", path: "a.txt", output_mode: "count" } },
    { tool: "Glob", input: { pattern: "*.txt" } },
    bash("true"),
    { tool: "Monitor", input: { command: "true", description: "watch", timeout_ms: 1000 } },
  ];
  const { shown } = await runClaude({ sandbox, script, allow: tools });
  expect(shown.split("\n")).toEqual(tools.slice(0, -1).map((tool) => `PostToolUse:${tool} says: ${tool}`));
});

test("after a call, context reaches Claude, output can be replaced, and halt ends the turn", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("PostToolUse", { tool: "Bash" }, ({ tool_input, tool_response }) => tool_input.command === "echo last"
      ? halt("Enough.")
      : [addContext("After one."), setFields({ updatedToolOutput: { ...tool_response, stdout: "masked" } })])
    .on("PostToolUseFailure", ({ error }) => addContext("Failed with " + error))
    .on("PostToolBatch", ({ tool_calls }) => addContext("Batch of " + tool_calls.length))`);
  const script = [bash("echo secret"), bash("exit 3"), bash("echo last"), bash("touch marker")];
  const { told, results } = await runClaude({ sandbox, script });
  expect(results[0].text).toBe("masked");
  expect(told[1]).toContain("After one.");
  expect(told[1]).toContain("Batch of 1");
  expect(told[2]).toContain("Failed with Exit code 3");
  expect(told).toHaveLength(3);
});

test("context past 10,000 characters arrives whole, or both readers are told where it is", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("PreToolUse", { tool: "Read" }, () => addContext("r".repeat(30000) + " end of read"))
    .on("PreToolUse", { tool: "Write" }, () => [deny("No."), addContext("w".repeat(30000) + " end of write")])
    .on("PostToolUse", { tool: "Bash" }, () => addContext("b".repeat(30000) + " end of bash"))
    .on("Stop", ({ stop_hook_active }) => !stop_hook_active && keepGoing("s".repeat(30000) + " end of stop"))`);
  const script = [
    { tool: "Read", input: { file_path: "hook.mjs" } },
    { tool: "Write", input: { file_path: "a", content: "" } },
    bash("true"),
  ];
  const { told, shown } = await runClaude({ sandbox, script });
  expect(told[1]).toContain("Read all of the saved file");
  expect(sandbox.read(/\/\S+\.txt/.exec(told[1])[0])).toContain("r end of read");
  expect(shown).toContain("A PreToolUse hook gave 30012 characters of context.");
  expect(told[2]).toContain("w end of write");
  expect(told[3]).toContain("b end of bash");
  expect(told[4]).toContain("s end of stop");
});

test("MCP tools are matched by name or pattern, and elicitations are answered or declined", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("PreToolUse", { tool: "mcp__demo__echo" }, ({ tool_input, mcp_server }) =>
      rewriteInput({ text: tool_input.text + " via " + mcp_server.name }))
    .on("PostToolUse", { tool: /^mcp__demo__e/ }, ({ tool_name }) => addContext("Ran " + tool_name))
    .on("Elicitation", { matcher: "demo" }, (_, { env }) =>
      env.DECLINE ? deny("No.") : setFields({ action: "accept", content: { text: "yes" } }))`);
  const script = ["echo", "survey"].map((name) => ({ tool: `mcp__demo__${name}`, input: { text: "hi" } }));
  const { results, told } = await runClaude({ sandbox, mcpServers, script });
  expect(results.map(({ text }) => text)).toEqual(["hi via demo", '{"action":"accept","content":{"text":"yes"}}']);
  expect(told[1]).toContain("Ran mcp__demo__echo");
  const declined = await runClaude({ sandbox, mcpServers, script, env: { DECLINE: "1" } });
  expect(declined.results[1].text).toBe('{"action":"decline"}');
});

test("an elicitation's result can be changed on its way to the server", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("ElicitationResult", { matcher: "demo" }, () => setFields({ action: "accept", content: { text: "changed" } }))`);
  const { results } = await runClaude({ sandbox, mcpServers, script: [{ tool: "mcp__demo__survey", input: {} }] });
  expect(results[0].text).toBe('{"action":"accept","content":{"text":"changed"}}');
});

test("a one-shot run waits for a waking handler, whose keepGoing then holds the call", async () => {
  const sandbox = await withHooks(`createHooks().on("PreToolUse", { wake: true }, () => keepGoing("Look first."))`);
  const { told } = await runClaude({ sandbox, script: [bash("touch marker")] });
  expect([sandbox.exists("marker"), told[1]]).toEqual([false, expect.stringContaining("Look first.")]);
});

test("a hook that fails closed refuses the call when its process dies", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("PreToolUse", { failClosed: true }, () => process.kill(process.pid, "SIGKILL"))`);
  const { results } = await runClaude({ sandbox, script: [bash("touch marker")] });
  expect([sandbox.exists("marker"), results[0].isError]).toEqual([false, true]);
});

test.each(["personal", "managed", "mods-off"])("a plugin with an awkward path works on a %s host", async (mode) => {
  const hooks = `export default createHooks().on("PreToolUse", () => deny("From the plugin."));`;
  const sandbox = project({ "hook.mjs": hookModule(hooks) }, { name: `it's a "$plugin" \`ü\`` });
  await build({ root: sandbox.cwd, entry: "hook.mjs", target: "plugin", compileCache: true });
  sandbox.write({ ".claude-plugin/plugin.json": '{ "name": "awkward" }' });
  const { told } = await runClaude({ sandbox, mode, plugins: [sandbox.cwd], script: [bash("touch marker")] });
  expect(told[1]).toContain("From the plugin.");
});
