import { once } from "node:events";
import { join } from "node:path";
import { buildInput, runClaude, startClaude } from "@reflexkit/hook-sdk/testing";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { afterInterrupt, afterPrompt, NO_TURN } from "../src/reflect/request.ts";
import { bash, createProject, dataFolder, pluginDir, write } from "./support/plugin.ts";
import { AT_STOP, reviewed, secondPromptQueued, times } from "./support/review.ts";

const ASKED = "Run /reflex:reflect with the Skill tool";
const env = { CODEX_REFLECTOR_ENABLED: "0" };
const runSkill = { tool: "Skill", input: { skill: "reflex:reflect" } };

async function start(script = [], { sandbox = createProject(), ...options } = {}) {
  const claude = await startClaude({ sandbox, plugins: [pluginDir], env, script, ...options });
  onTestFinished(async () => void (await claude.close()));
  return claude;
}

test("the word turns the next Stop into one run of the skill, and no later Stop", async () => {
  const claude = await start(["Done.", runSkill, "Checked."]);

  const first = await claude.send("Fix the bug, then REFLECT");
  expect(first.told.map((told) => told.includes(ASKED))).toEqual([false, true, false]);
  expect(times(ASKED, first.told)).toBe(1);
  expect(first.told[2]).toContain("Compare the request with what was done");
  expect(first.answer).toBe("Checked.");

  expect((await claude.send("thanks")).told).toHaveLength(1);
  expect((await claude.send("update the README to reflect the new API")).told).toHaveLength(1);
  expect(times(ASKED, (await claude.send("reflect")).told)).toBe(1);
});

test("it fires once beside another Stop hook that keeps continuing the turn", async () => {
  const other = `n=$(cat count 2>/dev/null); [ "$n" = xxx ] && exit; echo "x$n" > count; echo '{"decision":"block","reason":"more"}'`;
  const { told } = await runClaude({
    sandbox: createProject(),
    plugins: [pluginDir],
    env,
    prompt: "reflect",
    settings: { hooks: { Stop: [{ hooks: [{ type: "command", command: other }] }] } },
  });
  expect(told).toHaveLength(4);
  expect(times(ASKED, told)).toBe(1);
});

test("a background task's notice that holds the word is no request", async () => {
  const command = "while [ ! -e go ]; do sleep 0.1; done";
  const sandbox = createProject();
  const task = { tool: "Bash", input: { command, description: "now reflect on things", run_in_background: true } };
  const claude = await start([task], { sandbox });
  await claude.send("start it");
  sandbox.write({ go: "" });

  const { told } = await claude.nextTurn();
  expect(told).toEqual([expect.stringContaining("now reflect on things")]);
});

/** A script whose first answer waits, so that a test can act in the middle of a turn. */
function heldTurn(step) {
  const signals = new EventTarget();
  const began = once(signals, "began");
  const script = async ({ index }) => {
    if (index > 0) return undefined;
    signals.dispatchEvent(new Event("began"));
    await once(signals, "release");
    return step;
  };
  return { script, began, release: () => signals.dispatchEvent(new Event("release")) };
}

test("an interrupted request does not fire on a later turn", async () => {
  const { script, began } = heldTurn("never");
  const claude = await start(script);
  claude.post("do it and reflect");
  await began;
  claude.interrupt();
  await claude.nextTurn();

  expect((await claude.send("what time is it?")).told).toHaveLength(1);
});

test.each([
  ["do it and reflect", "also add a test"],
  ["do it", "reflect when done"],
])("%j with %j queued mid-turn reflects once", async (prompt, queued) => {
  const { script, began, release } = heldTurn(bash("true"));
  const sandbox = createProject();
  const claude = await start(script, { sandbox });
  claude.post(prompt);
  await began;
  claude.post(queued);
  await secondPromptQueued(sandbox);
  release();

  const { told } = await claude.close();
  expect(told.join()).toContain(queued);
  expect(times(ASKED, told)).toBe(1);
});

test("an interrupt that is reported late leaves the next turn's request alone", () => {
  const turn = afterPrompt(NO_TURN, { id: "second", asks: true, at: 1 });
  expect(afterInterrupt(turn, "first").request).toBe("made");
  expect(afterInterrupt(turn, "second").request).toBeUndefined();
});

test("the word and the skill are settings", async () => {
  const sandbox = createProject({ settings: { reflect: { word: "ponder", skill: "/reflexion:reflect" } } });
  const claude = await start([], { sandbox });
  expect((await claude.send("reflect")).told).toHaveLength(1);
  expect((await claude.send("Ponder")).told[1]).toContain("Run /reflexion:reflect with the Skill tool");
});

test("it runs after review has let go, and sees the open findings and this turn's held calls", async () => {
  const rule = { name: "no-marker", on: "bash", command: "touch", action: "reject", message: "Leave it." };
  const { sandbox, start } = await reviewed({ settings: [rule], limits: { ...AT_STOP, maxRounds: 1 } });
  const claude = await start([
    bash("touch earlier"),
    "Done.",
    bash("touch now"),
    write(sandbox, "a.js", "BUG(a.js)\n"),
  ]);
  await claude.send("first");

  const { told } = await claude.send("second, and reflect");
  expect(told.map((text) => text.includes(ASKED))).toEqual([false, false, false, false, true]);
  expect(told[3]).toContain("The lock of a.js leaks");
  expect(told[4]).toContain("The lock of a.js leaks");
  expect(told[4]).toContain('- blocked by no-marker: "touch now"');
  expect(told[4]).not.toContain("touch earlier");
});

test("DEBUG=true adds the recorded entries to the answers, with secrets masked; otherwise no prompt is kept", async () => {
  const sandbox = createProject();
  const hook = async (event, fields, DEBUG) => {
    const { stdout } = await execa(process.execPath, [join(pluginDir, "dist/hooks.cjs"), "--lane=wait"], {
      input: JSON.stringify(buildInput(event, { session_id: "s", cwd: sandbox.cwd, ...fields })),
      env: sandbox.env({ ...env, DEBUG, CLAUDE_PLUGIN_DATA: dataFolder(sandbox), CLAUDE_PROJECT_DIR: sandbox.cwd }),
      extendEnv: false,
    });
    return JSON.parse(stdout || "{}");
  };
  expect(await hook("UserPromptSubmit", { prompt: "private words" }, "")).toEqual({});
  await hook("UserPromptSubmit", { prompt: "use postgres://app:s3cretPass@db/app and reflect" }, "true");

  const answer = await hook("Stop", { stop_hook_active: true }, "true");
  expect(JSON.stringify(answer)).toContain(ASKED);
  const timestamp = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(answer.sessionData).toMatchObject([
    { timestamp, hookType: "UserPromptSubmit", payload: { prompt: "use postgres://app:[masked]@db/app and reflect" } },
    { timestamp, hookType: "Stop", payload: { stop_hook_active: true } },
  ]);
});
