import { expect, test } from "vitest";
import {
  addContext,
  allow,
  ask,
  createHooks,
  deny,
  halt,
  keepGoing,
  notify,
  rawOutput,
  rewriteInput,
  setFields,
  tellUser,
} from "../../src/index.ts";
import { toCommandOutput } from "../../src/protocol/command.ts";
import { buildInput, simulate } from "../../src/testing/index.ts";

const hooksFor = (event, reply, options = {}) =>
  createHooks().on(event, options, typeof reply === "function" ? reply : () => reply);
const run = (event, ...rest) => simulate(hooksFor(event, ...rest), buildInput(event));
const permissions = [{ type: "setMode", mode: "acceptEdits", destination: "session" }];
const fails = () => Promise.reject(new Error("oops"));

test.each([
  [
    "PreToolUse",
    [rewriteInput({ a: 1 }), deny("No.")],
    { permissionDecision: "deny", permissionDecisionReason: "No." },
  ],
  ["PreToolUse", addContext("Note."), { additionalContext: "Note." }],
  ["PreToolUse", addContext("x".repeat(10_000)), { additionalContext: "x".repeat(10_000) }],
  ["PreToolUse", rewriteInput({ timeout: 5 }), { updatedInput: { command: "npm test", timeout: 5 } }],
  ["PreModelSwitch", ask("Sure?"), { permissionDecision: "ask", permissionDecisionReason: "Sure?" }],
  ["PermissionRequest", allow({ permissions }), { decision: { behavior: "allow", updatedPermissions: permissions } }],
  ["PermissionRequest", [allow({ permissions }), deny("No.")], { decision: { behavior: "deny", message: "No." } }],
  ["PermissionDenied", setFields({ retry: true, other: null }), { retry: true }],
  ["Elicitation", [deny("No."), setFields({ action: "accept", content: {} })], { action: "decline" }],
  ["Stop", [keepGoing("One."), keepGoing("Two.")], { additionalContext: "One.\n\nTwo." }],
])("%s encodes answer %# in its own fields", async (event, reply, specific) => {
  expect((await run(event, reply)).output).toStrictEqual({ hookSpecificOutput: { hookEventName: event, ...specific } });
});

test.each([
  ["PreToolUse", [undefined, addContext(""), tellUser(null)], {}],
  ["UserPromptSubmit", deny("No."), { decision: "block", reason: "No." }],
  ["ConfigChange", deny("No."), { decision: "block", reason: "No." }],
  ["TeammateIdle", keepGoing("More."), { decision: "block", reason: "More." }],
  [
    "Stop",
    [tellUser("a"), tellUser("b"), halt("Out.")],
    { systemMessage: "a\nb", continue: false, stopReason: "Out." },
  ],
  ["Stop", rawOutput({ sessionData: { a: 1 }, nothing: null }), { sessionData: { a: 1 } }],
  ["Stop", [tellUser("Mine."), rawOutput({ systemMessage: "Raw." })], { systemMessage: "Mine." }],
  ["Stop", rawOutput({ systemMessage: "Raw." }), { systemMessage: "Raw." }],
  ["Notification", notify("4;done\x07\x1b[2J"), { terminalSequence: "\x1b]9; 4;done [2J\x07\x07" }],
])("%s encodes answer %# at the top level", async (event, reply, output) => {
  expect((await run(event, reply)).output).toStrictEqual(output);
});

test("raw fields cannot spoil a deny", async () => {
  const { output } = await run("PreToolUse", [deny("No."), rawOutput({ systemMessage: 5, async: true })]);
  expect(Object.keys(output)).toEqual(["hookSpecificOutput"]);
});

test.each([
  ["PreCompact", addContext("Keep the plan."), {}, { stdout: "Keep the plan.", stderr: "", exitCode: 0 }],
  ["PreCompact", addContext('{"decision":"block"}'), {}, { stdout: 'Note: {"decision":"block"}', exitCode: 0 }],
  ["PreCompact", fails, {}, { stdout: "", stderr: "The PreCompact hook failed: oops", exitCode: 1 }],
  ["SessionEnd", fails, {}, { stdout: "", stderr: "The SessionEnd hook failed: oops", exitCode: 1 }],
  ["PostToolUse", keepGoing("Look."), { wake: true }, { stdout: "", stderr: "Look.", exitCode: 2 }],
  ["PostToolUse", fails, { wake: true }, { stdout: expect.stringContaining("Tell the user: The Post"), exitCode: 0 }],
])("as a command, %s gives output %#", async (event, reply, options, expected) => {
  const hooks = hooksFor(event, reply, options);
  expect(toCommandOutput(await hooks.handle(buildInput(event)), hooks.routes[0].lane)).toMatchObject(expected);
});

test("context from a background handler that is waited for does not hold a Stop", async () => {
  const outcome = await hooksFor("Stop", addContext("Later."), { background: true }).handle(buildInput("Stop"));
  expect(toCommandOutput(outcome).stdout).toBe("");
});

test.each([
  ["PreToolUse", [deny("No."), addContext("Hint."), tellUser("Hi.")], {}, "No.\n\nHint.", "No.\n\nHi."],
  ["PreToolUse", ask("Sure?"), {}, "", "Sure?"],
  ["UserPromptSubmit", [deny("No."), addContext("Hint.")], {}, "", "No."],
  ["Stop", keepGoing("More."), {}, "More.", "More."],
  ["SessionStart", addContext("Hint."), {}, "Hint.", ""],
  ["PostToolUse", addContext("Later."), { background: true }, "Later.", ""],
  ["PostToolUse", fails, {}, "", "The PostToolUse hook failed: oops"],
  ["Notification", fails, {}, "", ""],
])("simulate says who reads %s answer %#", async (event, reply, options, model, user) => {
  expect(await run(event, reply, options)).toMatchObject({ model, user });
});
