import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { createSandbox, runClaude, startClaude } from "../../src/testing/index.ts";
import { bash, project } from "../support/project.ts";

test("a sandbox has its files committed, and leaves nothing behind", () => {
  const sandbox = createSandbox({ "src/a.txt": "hi" });
  expect(sandbox.git("ls-files")).toBe("src/a.txt\n");
  expect(sandbox.git("status", "--short", "--branch")).toBe("## main\n");
  sandbox.remove();
  expect(existsSync(sandbox.root)).toBe(false);
});

test("nothing of the caller's environment reaches Claude Code", async () => {
  vi.stubEnv("CALLERS_SECRET", "leaked");
  const sandbox = project();
  const script = [bash('echo "[$CALLERS_SECRET] $GIVEN $HOME"'), "Finished."];
  const { code, answer, results } = await runClaude({ sandbox, script, prompt: "--not a flag", env: { GIVEN: "yes" } });
  expect([code, answer, results[0].text]).toEqual([0, "Finished.", `[] yes ${sandbox.home}`]);
});

test("a session can be interrupted, cleared and resumed", async () => {
  const sandbox = project();
  const session = await startClaude({
    sandbox,
    script: ({ told }) => (told.endsWith("think") ? new Promise(() => session.interrupt()) : "Noted."),
  });
  const first = await session.send("remember the walrus");
  expect((await session.send("think")).answer).toBe("");
  expect((await session.send("/clear")).sessionId).not.toBe(first.sessionId);
  await session.close();

  const script = (_, { messages }) => String(JSON.stringify(messages).includes("walrus"));
  expect(await runClaude({ sandbox, script, resume: first.sessionId })).toMatchObject({
    sessionId: first.sessionId,
    answer: "true",
  });
});

test("an error in a script, a missing binary and a hang each fail the run with their cause", async () => {
  const sandbox = project();
  await expect(runClaude({ sandbox, script: () => Promise.reject(new Error("typo")) })).rejects.toThrow("typo");
  await expect(runClaude({ sandbox, claude: "/nowhere/claude" })).rejects.toThrow("ENOENT");
  await expect(runClaude({ sandbox, timeoutMs: 200, script: () => new Promise(() => {}) })).rejects.toThrow(
    "it ran out of time",
  );
});

test("waiting on a session that has ended fails instead of hanging", async () => {
  const session = await startClaude({ sandbox: project(), args: ["--no-such-flag"] });
  await expect(session.send("hello")).rejects.toThrow("--no-such-flag");
});
