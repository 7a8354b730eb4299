import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject, judge, rule, stateOf } from "./support.ts";

const pause = rule("slow", { pattern: "make .*", action: "pause" });

test("a call that matches no rule gets no answer and no record", async () => {
  const sandbox = createProject({ settings: [pause] });
  expect((await judge(sandbox, "ls")).output).toEqual({});
  expect((await stateOf(sandbox)).decisions).toEqual([]);
});

test("proceed adds context and decides nothing", async () => {
  const sandbox = createProject({ settings: rule("note", { pattern: "ls", action: "proceed" }) });
  expect((await judge(sandbox, "ls")).output).toEqual({
    hookSpecificOutput: { hookEventName: "PreToolUse", additionalContext: "[note] Heed note." },
  });
});

test("a repeat that passes gets the proceed messages, and the user hears nothing", async () => {
  const sandbox = createProject({ settings: [pause, rule("note", { pattern: "make .*", action: "proceed" })] });
  expect((await judge(sandbox, "make all")).model).not.toContain("[note]");
  expect(await judge(sandbox, "make all")).toMatchObject({ decision: undefined, model: "[note] Heed note.", user: "" });
});

test("a pause is kept for each session and agent", async () => {
  const sandbox = createProject({ settings: [pause] });
  const decisions = [];
  for (const fields of [{}, { session_id: "other" }, { agent_id: "helper" }, {}, { agent_id: "helper" }]) {
    decisions.push((await judge(sandbox, "make all", fields)).decision);
  }
  expect(decisions).toEqual(["deny", "deny", "deny", undefined, undefined]);
});

test("a pause rule that is added later has its own say", async () => {
  const sandbox = createProject({ settings: [pause] });
  await judge(sandbox, "make all");
  sandbox.write({ ".reflex/reflex.json": JSON.stringify([pause, { ...pause, name: "newer" }]) });
  expect((await judge(sandbox, "make all")).model).toContain("[newer]");
});

test("a pause can be passed and armed again where every call has the same id", async () => {
  const sandbox = createProject({ settings: [pause] });
  const decisions = [];
  for (let turn = 0; turn < 4; turn++) {
    const { decision } = await judge(sandbox, "make all", { tool_use_id: "call_0" }, { hasSeen: async () => false });
    decisions.push(decision);
  }
  expect(decisions).toEqual(["deny", undefined, "deny", undefined]);
});

test("a project keeps its newest 256 pauses", async () => {
  const sandbox = createProject({ settings: [pause] });
  for (let index = 0; index <= 256; index++) await judge(sandbox, `make ${index}`);
  expect((await judge(sandbox, "make 1")).decision).toBeUndefined();
  expect((await judge(sandbox, "make 0")).decision).toBe("deny");
  const { project } = await stateOf(sandbox);
  expect((await project.store.project(sandbox.cwd).table("pauses").read()).size).toBe(256);
});

test("the log masks secrets, and the pauses hold no text of the call", async () => {
  const sandbox = createProject({ settings: [pause] });
  await judge(sandbox, "make deploy URL=https://ci:hunter2secret@example.test/");
  const [{ call }] = (await stateOf(sandbox)).decisions;
  expect(call).toBe("make deploy URL=https://ci:[masked]@example.test/");
  const stored = readdirSync(join(sandbox.home, ".local/state"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => sandbox.read(join(entry.parentPath, entry.name)));
  expect(stored.join()).not.toContain("hunter2secret");
});

test("the user's line names every rule of the strictest action, and cannot drive the terminal", async () => {
  const settings = [rule("first", { pattern: "(.*)", action: "ask", message: "Run \\1?" })];
  const sandbox = createProject({ settings: [...settings, { ...settings[0], name: "second" }] });
  const { user } = await judge(sandbox, "echo \u001b[2J");
  expect(user).toContain("by the rule first. To change it, edit .reflex/reflex.json:2. Also matched: second.");
  expect(user).toContain("Run echo \\u001b[2J?");
  expect(user).not.toContain("\u001b");
});

test("a command past a limit is refused, and both readers learn the limit", async () => {
  const { decision, model, user } = await judge(createProject(), `echo ${"x".repeat(2 ** 20 + 1)}`);
  expect(decision).toBe("deny");
  expect(model).toContain("1 MB");
  expect(user).toContain("1 MB");
});
