import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { expect, test } from "vitest";
import { ask, createHooks, deny, keepGoing, replaceOutput, tellUser } from "../../src/index.ts";
import { buildInput, buildToolInput, simulate } from "../../src/testing/index.ts";

const call = buildToolInput("PreToolUse", "Bash");

test("a handler has files, and the example project is not on the real disk", async () => {
  const hooks = createHooks().on("PreToolUse", async (_input, { files, projectDir }) => {
    const path = `${projectDir}/.state/seen`;
    if (await files.stat(path)) return deny(await files.read(path));
    await files.write(path, "Again.");
  });
  expect(await simulate(hooks, call)).toMatchObject({ decision: undefined, faults: [] });
  expect(await simulate(hooks, call)).toMatchObject({ decision: "deny", model: "Again." });
  expect(existsSync(`${call.cwd}/.state`)).toBe(false);
});

test("every way to the home folder leads to a throw-away one, also in simulations that overlap", async () => {
  const real = homedir();
  const hooks = createHooks().on("PreToolUse", async (_input, { env }) => {
    await new Promise(setImmediate);
    return tellUser([env.HOME, process.env.HOME, homedir(), env.CLAUDE_PLUGIN_DATA].join(" "));
  });
  for (const { user } of await Promise.all([simulate(hooks, call), simulate(hooks, call)])) {
    expect(user).toMatch(/^(\S+\/sandbox-\w+\/dev) \1 \1 \1\/\S+$/);
  }
  expect(homedir()).toBe(real);
  // A store that a module opens as it loads is outside any simulation.
  expect(process.env.CLAUDE_PLUGIN_DATA).toContain("/sandbox-");
});

test("with a host's name, answers are carried out as that host would", async () => {
  const hooks = createHooks()
    .on("PreToolUse", (_input, { hostName, can }) => ask(`${hostName} ${can.ask}`))
    .on("PostToolUseFailure", () => replaceOutput("hidden"))
    .on("Stop", { hosts: ["claude"] }, () => keepGoing("More."));
  const failure = buildInput("PostToolUseFailure");
  const as = (hostName, input) => simulate(hooks, input, { hostName });

  expect(await as("qwen", call)).toMatchObject({ decision: "ask", user: "qwen true" });
  expect(await as("codex", call)).toMatchObject({
    decision: "deny",
    model: expect.stringMatching(/^codex false.*Tell the user/s),
  });
  expect(await as("codex", failure)).toMatchObject({ toolOutput: "hidden", user: "" });
  expect(await as("qwen", failure)).toMatchObject({
    toolOutput: undefined,
    user: expect.stringContaining("does not allow"),
  });
  expect(await as("claude", failure)).toMatchObject({
    toolOutput: undefined,
    user: expect.stringContaining("does not allow"),
  });
  expect((await as("gemini", buildInput("Stop"))).decision).toBeUndefined();
});
