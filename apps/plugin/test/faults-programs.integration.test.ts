import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  ALL_HOLD,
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

test("without git, rules hold and tool edits are still reviewed", async () => {
  const project = await guarded();
  const system = pathWithoutNode(project.sandbox);
  rmSync(join(system, "git"), { force: true });
  expect(await twoTurns(project, "mods-off", `${project.codex.bin}:${system}`, SLOW_BACKGROUND)).toEqual({
    calls: [...ALL_HOLD, ...ALL_HOLD],
    told: [PASS, expect.stringMatching(/Only tool edits are reviewed, since git was not found\. \w/), PASS],
  });
});

test("without Node, rules hold in-process and no hook fails", async () => {
  const project = await guarded();
  expect(await twoTurns(project, "personal", pathWithoutNode(project.sandbox))).toEqual({
    calls: [...ALL_HOLD, ...ALL_HOLD],
    told: ["reflex: Node is not on the PATH, so only the checks of tool calls run. Install Node 20 or later."],
  });
});

test("without Node and with mods off, the user hears that nothing is checked", async () => {
  const project = await guarded();
  expect(await twoTurns(project, "mods-off", pathWithoutNode(project.sandbox))).toEqual({
    calls: Array(8).fill("ran"),
    told: [
      "reflex: Node is not on the PATH, so no hook runs and tool calls are NOT checked. Install Node 20 or later.",
    ],
  });
});

test("without Codex, rules hold with mods off too", async () => {
  const project = await guarded();
  const PATH = `${pathWithoutNode(project.sandbox)}:${dirname(process.execPath)}`;
  expect(await twoTurns(project, "mods-off", PATH)).toEqual({
    calls: [...ALL_HOLD, ...ALL_HOLD],
    told: [expect.stringMatching(/Codex is not installed.*npm install -g @openai\/codex/)],
  });
});

test("a Codex that hangs as it starts and ignores SIGTERM is ended with its children", async () => {
  const project = await guarded({ stopWaitSeconds: 2 });
  const codex = program(project.sandbox, "hung/codex", "trap '' TERM; sleep 1000 & wait");
  const { calls, told } = await twoTurns(project, "personal", `${dirname(codex)}:${project.sandbox.env().PATH}`);
  expect(calls).toEqual([...ALL_HOLD, ...ALL_HOLD]);
  const notReviewed = expect.stringContaining("Not reviewed");
  expect(told).toEqual([notReviewed, expect.stringMatching(/problem: .*gave no answer within 2 s\. \w/), notReviewed]);
});
