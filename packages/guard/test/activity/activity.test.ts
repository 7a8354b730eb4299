import { buildInput, buildToolInput, simulate } from "@reflexkit/hook-sdk/testing";
import { expect, test } from "vitest";
import { toWindows } from "../../src/activity/windows.ts";
import { openState, readActivity } from "../../src/index.ts";
import { createProject, guard, hostFor, rule } from "../support.ts";

const start = (at, id, agent = undefined) => ({ kind: "start", at, id, agent, anywhere: true, before: {} });
const spans = (...events) => toWindows(events).calls.map(({ id, start, end }) => [id, start, end]);

test("a call lasts from its start to its end, in whatever order those were written", () => {
  expect(spans({ kind: "end", at: 5, id: "a" }, start(1, "a"), start(7, "b"))).toEqual([
    ["a", 1, 5],
    ["b", 7, undefined],
  ]);
});

test("a call that reports no end lasts until the same agent's next call, or until the agent stops", () => {
  const idle = { kind: "idle", at: 9, tasks: ["helper"] };
  expect(spans(start(1, "a"), start(2, "a", "helper"), start(3, "b"), idle)).toEqual([
    ["a", 1, 3],
    ["a", 2, undefined],
    ["b", 3, 9],
  ]);
});

test("a background task outlasts later calls and stops, until the host no longer lists it", () => {
  const events = [start(1, "a"), { kind: "background", at: 2, id: "a", task: "t" }, start(3, "b")];
  const stops = [
    { kind: "idle", at: 4, tasks: ["t"] },
    { kind: "idle", at: 5 },
  ];
  expect(spans(...events, ...stops)[0]).toEqual(["a", 1, undefined]);
  expect(spans(...events, ...stops, { kind: "idle", at: 6, tasks: [] })[0]).toEqual(["a", 1, 6]);
});

test("the wait for a permission is no part of a call", () => {
  expect(spans(start(1000, "a"), { kind: "end", at: 61_000, id: "a", ms: 500 })).toEqual([["a", 58_500, 61_000]]);
});

test("a process that a command has detached may write until the agent stops", () => {
  const events = [start(1, "a"), { kind: "background", at: 2, id: "a" }, start(3, "b"), { kind: "idle", at: 9 }];
  expect(spans(...events)[0]).toEqual(["a", 1, 9]);
});

test("a log that does not begin with a prompt may lack earlier calls", () => {
  expect(toWindows([{ kind: "prompt", at: 5 }, start(7, "a")]).knownSince).toBe(0);
  expect(toWindows([start(7, "a")]).knownSince).toBe(7);
});

test.each([false, true])(
  "the guard records the calls that may run and could write (in-process: %s)",
  async (inProcess) => {
    const sandbox = createProject({ settings: rule("no", { command: "deploy" }) });
    const host = { ...hostFor(sandbox), inProcess };
    const common = { cwd: sandbox.cwd, session_id: "session" };
    await simulate(guard, buildInput("UserPromptSubmit", { ...common, prompt: "Go" }), host);
    for (const [id, tool, input, events] of [
      ["read", "Read", { file_path: `${sandbox.cwd}/a` }, ["PreToolUse"]],
      ["write", "Write", { file_path: `${sandbox.cwd}/a`, content: "" }, ["PreToolUse"]],
      ["blocked", "Bash", { command: "deploy" }, ["PreToolUse"]],
      ["passes", "Bash", { command: "make" }, ["PreToolUse", "PostToolUse"]],
      ["fails", "Bash", { command: "make" }, ["PreToolUse", "PostToolUseFailure"]],
    ]) {
      for (const event of events)
        await simulate(guard, buildToolInput(event, tool, input, { ...common, tool_use_id: id }), host);
    }
    const { calls, turnStart } = await readActivity(openState(host), "session");
    expect(calls).toMatchObject([
      { id: "write", anywhere: false, before: { [`${sandbox.cwd}/a`]: null } },
      { id: "passes", anywhere: true, end: expect.any(Number) },
      { id: "fails", anywhere: true, end: expect.any(Number) },
    ]);
    expect(turnStart).toBeLessThanOrEqual(calls[0].start);
  },
);
