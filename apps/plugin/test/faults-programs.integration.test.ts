import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  AS_RULED,
  expectTidy,
  failedHooks,
  guarded,
  news,
  outcomes,
  program,
  SLOW_BACKGROUND,
  turn,
} from "./support/faults.ts";
import { pathWithoutNode } from "./support/guard.ts";
import { bash } from "./support/plugin.ts";

const PASS = "reflex: Review: PASS (1 file).";

/** Runs two turns, and gives what became of their calls and what the user was told. */
async function twoTurns({ sandbox, start }, mode, PATH, env = {}) {
  const claude = await start([...turn(sandbox, "a.ts"), ...turn(sandbox, "b.ts")], { mode, env: { ...env, PATH } });
  await claude.send("Go");
  await claude.send("Again");
  const run = await claude.close();
  expect([run.code, run.stderr, run.told.length, failedHooks(run)]).toEqual([0, "", 10, []]);
  await expectTidy(sandbox);
  return { calls: outcomes(run), told: news(run) };
}

test("without git, rules stay in force and tool edits are still reviewed", async () => {
  const project = await guarded();
  const system = pathWithoutNode(project.sandbox);
  rmSync(join(system, "git"), { force: true });
  expect(await twoTurns(project, "mods-off", `${project.codex.bin}:${system}`, SLOW_BACKGROUND)).toEqual({
    calls: [...AS_RULED, ...AS_RULED],
    told: [PASS, expect.stringMatching(/Only tool edits are reviewed, since git was not found\. \w/), PASS],
  });
});

test("without Node, rules stay in force in-process and no hook fails", async () => {
  const project = await guarded();
  expect(await twoTurns(project, "personal", pathWithoutNode(project.sandbox))).toEqual({
    calls: [...AS_RULED, ...AS_RULED],
    told: ["reflex: Node is not on the PATH, so only the checks of tool calls run. Install Node 20 or later."],
  });
});

test("without Node and with mods off, the host reports that each hook has failed, and why", async () => {
  const { sandbox, run } = await guarded();
  const result = await run([bash("ls")], { mode: "mods-off", env: { PATH: pathWithoutNode(sandbox) } });
  expect(failedHooks(result).find(({ hook_event }) => hook_event === "PreToolUse").stderr).toMatch(/node.*not found/);
});

test("without Codex, rules stay in force with mods off too", async () => {
  const project = await guarded();
  const PATH = `${pathWithoutNode(project.sandbox)}:${dirname(process.execPath)}`;
  expect(await twoTurns(project, "mods-off", PATH)).toEqual({
    calls: [...AS_RULED, ...AS_RULED],
    told: [expect.stringMatching(/Codex is not installed.*npm install -g @openai\/codex/)],
  });
});

test("a Codex that hangs as it starts and ignores SIGTERM is ended with its children", async () => {
  const project = await guarded({ stopWaitSeconds: 2 });
  const codex = program(project.sandbox, "hung/codex", "trap '' TERM; sleep 1000 & wait");
  const { calls, told } = await twoTurns(project, "personal", `${dirname(codex)}:${project.sandbox.env().PATH}`);
  expect(calls).toEqual([...AS_RULED, ...AS_RULED]);
  const notReviewed = expect.stringContaining("Not reviewed");
  expect(told).toEqual([notReviewed, expect.stringMatching(/problem: .*gave no answer within 2 s\. \w/), notReviewed]);
});
