import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { buildToolInput } from "../../src/testing/index.ts";
import { hookModule, project } from "../support/project.ts";

const call = JSON.stringify(buildToolInput("PreToolUse", "Bash"));
const denied = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "No." };
const guard = `createHooks().on("PreToolUse", { failClosed: true }, () => deny("No."))`;
const echo = `await serve(createHooks().on("PreToolUse", ({ tool_input }) => deny(tool_input.command)));`;

function run(source, input = call, env = {}) {
  const { status, stdout, stderr } = project({ "hook.mjs": hookModule(source) }).node(["hook.mjs"], input, env);
  return { status, stderr, stdout, json: () => JSON.parse(stdout) };
}

test("a hook with nothing to say prints nothing", () => {
  expect(run("await serve(createHooks());")).toMatchObject({ status: 0, stdout: "", stderr: "" });
});

test.each([
  ["", "No hook ran, because stdin was empty. It should contain one JSON event."],
  [call.slice(0, 90), "No hook ran, because stdin is not valid JSON: "],
  ["hello", "No hook ran, because stdin is not valid JSON: "],
  ["null", "No hook ran, because the input is not an object with a hook_event_name."],
  ["[]", "No hook ran, because the input is not an object with a hook_event_name."],
])("bad input %# ends with a message and no block", (input, message) => {
  const { status, stderr, json } = run(`await serve(${guard});`, input);
  expect([status, json()]).toEqual([0, { systemMessage: expect.stringContaining(message) }]);
  expect(stderr).toContain(message);
});

test("a BOM and CRLF change nothing", () => {
  expect(run(`await serve(${guard});`, `\uFEFF${call}\r\n`).json()).toEqual({ hookSpecificOutput: denied });
});

test("10 MB of text goes in and comes out whole", () => {
  const command = "é😀x".repeat(1_500_000);
  const { json } = run(echo, JSON.stringify(buildToolInput("PreToolUse", "Bash", { command })));
  expect(json().hookSpecificOutput.permissionDecisionReason === command).toBe(true);
});

test("pipes that do not block are waited for", async () => {
  const command = "x".repeat(3_000_000);
  const input = JSON.stringify(buildToolInput("PreToolUse", "Bash", { command }));
  const { cwd, env } = project({
    "hook.mjs": hookModule(`process.stdin; process.stdout; console.error("up"); ${echo}`),
  });
  const child = spawn(process.execPath, ["hook.mjs"], { cwd, env: env() });
  child.stderr.once("data", () => child.stdin.end(input));
  expect(JSON.parse(await text(child.stdout)).hookSpecificOutput.permissionDecisionReason).toHaveLength(command.length);
});

test.each([
  ["console.log", "", `console.log("noise")`],
  ["process.stdout.write", "", `process.stdout.write("noise")`],
  ["a stream that was taken earlier", "const { stdout } = process;", `stdout.write("noise")`],
  ["the descriptor itself", `import { writeSync } from "node:fs";`, `writeSync(1, "noise")`],
])("what a handler prints through %s cannot lose a deny", (_, setup, print) => {
  const { status, stdout, stderr } = run(`${setup} await serve(${guard}.on("PreToolUse", () => void ${print}));`);
  expect([status, stderr.trim()]).toEqual([0, "noise"]);
  expect(JSON.parse(stdout)).toEqual({ hookSpecificOutput: denied });
});

test.each([
  ["process.exit(0)", "The PreToolUse hook failed: it called process.exit(0); return an answer instead"],
  [
    `new Promise((resolve) => setTimeout(() => { resolve(); throw new Error("in a timer"); }))`,
    "A hook left an error unhandled: in a timer",
  ],
  [
    `(Promise.reject(new Error("dropped")), new Promise((resolve) => setTimeout(resolve)))`,
    "A hook left an error unhandled: dropped",
  ],
])("a deny outlives a later handler's %s", (body, systemMessage) => {
  const { status, json } = run(`await serve(${guard}.on("PreToolUse", () => ${body}));`);
  expect([status, json()]).toEqual([0, { systemMessage, hookSpecificOutput: denied }]);
});

test("an open handle does not keep the process alive", () => {
  const { status, json } = run(`setInterval(() => {}, 50); await serve(${guard});`);
  expect([status, json()]).toEqual([0, { hookSpecificOutput: denied }]);
});

test("an answer that an earlier line has spoilt is reported", () => {
  expect(run(`console.log("hi"); await serve(createHooks().on("PreToolUse", () => addContext("a")));`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Something printed to stdout before serve()"),
  });
});

test("handlers get the process's environment and the project's folder", () => {
  const source = `await serve(createHooks().on("PreToolUse", (_, { env, projectDir }) => tellUser(env.WHO + projectDir)));`;
  expect(run(source, call, { WHO: "dev", CLAUDE_PROJECT_DIR: "/srv" }).json()).toEqual({ systemMessage: "dev/srv" });
});

test.runIf(process.features.typescript)("a TypeScript file runs with no build", () => {
  const { node } = project({ "hook.mts": hookModule(`const unused: number = 1; await serve(${guard});`) });
  expect(JSON.parse(node(["hook.mts"], call).stdout)).toEqual({ hookSpecificOutput: denied });
});

test("a hook whose host is gone ends itself", async () => {
  const endless = `await serve(createHooks().on("PreToolUse", { timeoutMs: 1e7 }, () => new Promise(() => {})));`;
  const { cwd, env } = project({ "hook.mjs": hookModule(endless) });
  const child = spawn(process.execPath, ["hook.mjs"], { cwd, env: env() });
  child.stdin.end(call);
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
});

test("CommonJS can require the entry", () => {
  const { node } = project({
    "hook.cjs": `const { createHooks, deny } = require("@reflexkit/hook-sdk");
      require("@reflexkit/hook-sdk/node").serve(${guard});`,
  });
  expect(JSON.parse(node(["hook.cjs"], call).stdout)).toEqual({ hookSpecificOutput: denied });
});
