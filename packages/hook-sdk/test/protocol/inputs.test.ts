import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { createHooks, deny, isUserPrompt, tellUser } from "../../src/index.ts";
import { eventInputs } from "../../src/protocol/inputs.ts";
import { toolInputs } from "../../src/protocol/tools.ts";
import { buildInput, buildToolInput } from "../../src/testing/index.ts";

const folder = new URL("../fixtures/payloads/", import.meta.url);
const payload = (name) => JSON.parse(readFileSync(new URL(name, folder), "utf8"));

/** What a handler for this input's event and tool is given, and what went wrong. */
async function receive(input, options = input.tool_name ? { tool: input.tool_name } : {}) {
  let received: unknown;
  const { faults } = await createHooks()
    .on(input.hook_event_name, options, (given) => {
      received = given;
    })
    .handle(input);
  return { received, faults };
}

test.each(readdirSync(folder))("the captured payload %s reaches its handler unchanged", async (name) => {
  expect(await receive(payload(name))).toStrictEqual({ received: payload(name), faults: [] });
});

test("the builders make a valid input for each of the 35 events and each built-in tool", async () => {
  const events = Object.keys(eventInputs).map((event) => buildInput(event));
  const tools = Object.keys(toolInputs).map((tool) => buildToolInput("PostToolUse", tool));
  expect(events).toHaveLength(35);
  for (const input of [...events, ...tools]) expect(await receive(input)).toEqual({ received: input, faults: [] });
});

test("new fields and new values pass through, at any depth", async () => {
  const effort = { level: "cosmic", budget: 3 };
  const input = buildToolInput("PreToolUse", "Grep", { output_mode: "poem", fuzzy: true }, { effort, mood: "calm" });
  expect(await receive(input)).toEqual({ received: input, faults: [] });
});

test("a new event is no fault, and onUnlisted can answer it", async () => {
  const input = { ...buildInput("Stop"), hook_event_name: "PreLunch", dish: "soup" };
  expect((await createHooks().handle(input)).faults).toEqual([]);
  const hooks = createHooks().onUnlisted("PreLunch", ({ dish }) => tellUser(dish));
  expect((await hooks.handle(input)).messages).toEqual(["soup"]);
});

test("an optional field of another type reads as absent, and does not turn the handler off", async () => {
  const input = buildToolInput("PreToolUse", "Bash", { timeout: "soon" }, { effort: { level: 3 }, agent_id: null });
  const { effort, agent_id, ...rest } = input;
  expect(await receive(input)).toStrictEqual({
    received: { ...rest, tool_input: { command: "npm test" } },
    faults: [],
  });
  expect(input.tool_input.timeout).toBe("soon");
});

test("in a list, only the optional field that changed is left out", async () => {
  const task = { id: "1", type: "shell", status: "running", description: "d" };
  const { received } = await receive(buildInput("Stop", { background_tasks: [{ ...task, command: 7 }] }));
  expect(received.background_tasks).toStrictEqual([task]);
});

test.each([
  [{ tool_input: { command: 42 } }, "tool_input.command should be of type string"],
  [{ tool_input: {} }, "tool_input.command should be of type string"],
  [{ tool_input: null }, "tool_input should be of type object"],
  [{ tool_input: [] }, "tool_input should be of type object"],
  [{ tool_name: undefined }, "tool_name should be of type string"],
])("the wrong input %j is named when the handler uses it", async (fields, problem) => {
  const hooks = createHooks().on("PreToolUse", { tool: "Bash" }, ({ tool_input }) => deny(tool_input.command));
  const { decision, faults } = await hooks.handle(buildInput("PreToolUse", fields));
  expect([decision, faults]).toEqual([undefined, [`The PreToolUse hook failed: its input is not valid (${problem})`]]);
});

test.each([
  { transcript_path: null },
  { transcript_path: undefined, tool_use_id: undefined },
  { session_id: 7, cwd: [] },
  { tool_input: { file_path: "/a", old_string: null } },
])("a handler that does not use %j still decides, and can copy its input", async (fields) => {
  const hooks = createHooks().on("PreToolUse", { tool: "Edit" }, (input) =>
    deny(JSON.parse(JSON.stringify({ ...input })).tool_input.file_path),
  );
  const { reasons, faults } = await hooks.handle(buildToolInput("PreToolUse", "Edit", { file_path: "/a" }, fields));
  expect([reasons, faults]).toEqual([["/a"], []]);
});

test("a tool that is named like a property of every object is just an unknown tool", async () => {
  const input = buildToolInput("PreToolUse", "constructor", { a: 1 });
  expect(await receive(input)).toEqual({ received: input, faults: [] });
});

test("the user's schema checks and transforms an MCP tool's input", async () => {
  const schema = z.object({ rows: z.array(z.object({ id: z.coerce.string() })), sql: z.string("Give SQL") });
  const hooks = createHooks().on("PreToolUse", { tool: "mcp__db__run", schema }, ({ tool_input }) =>
    deny(JSON.stringify(tool_input.rows)),
  );
  const run = (input) => hooks.handle(buildToolInput("PreToolUse", "mcp__db__run", input));
  expect((await run({ sql: "", rows: [{ id: 1 }] })).reasons).toEqual(['[{"id":"1"}]']);
  expect((await run({ rows: [] })).faults).toEqual([
    "The PreToolUse hook failed: its input is not valid (tool_input.sql: Give SQL)",
  ]);
});

test.each([
  [payload("UserPromptSubmit.json"), true],
  [payload("UserPromptSubmit-slash.json"), true],
  [payload("UserPromptSubmit-rewake.json"), false],
  [payload("UserPromptSubmit-task-notification.json"), false],
  [{ prompt: "Why does <task-notification> show up?" }, true],
  [{ prompt: "<channels> is my XML root" }, true],
  [{ prompt: "<task-notification> is what I pasted", source: "user" }, true],
  [{ prompt: "reflect", source: "sdk" }, true],
  [{ prompt: "reflect", source: "loop_wakeup" }, false],
  [{ prompt: "reflect", source: "some_new_source" }, false],
])("isUserPrompt tells who wrote prompt %#", (input, expected) => {
  expect(isUserPrompt(input)).toBe(expected);
});
