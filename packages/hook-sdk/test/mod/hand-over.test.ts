import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { handOverScript, shellCommand } from "../../src/build/mod-script.ts";
import { createHandOver } from "../../src/mod/hand-over.ts";
import { nodeFiles } from "../../src/node/index.ts";
import { createSandbox } from "../../src/testing/index.ts";

const sandbox = createSandbox(
  { "dist/hand-over.sh": handOverScript("ANSWERS", "dist/hooks.mjs"), "bin/node": "#!/bin/sh\nprintf 'node:'; cat" },
  { git: false, name: "a 'plugin' $HOME *" },
);
chmodSync(join(sandbox.cwd, "bin/node"), 0o755);

const call = (tool_use_id: string, command = "ls") => ({
  hook_event_name: "PreToolUse",
  tool_input: { command },
  tool_use_id,
});

// macOS and Git for Windows have bash as their sh.
describe.each(["sh", "bash"])("under %s", (shell) => {
  function setUp() {
    const env: Record<string, string | undefined> = {
      PATH: `${sandbox.cwd}/bin:/usr/bin:/bin`,
      CLAUDE_PLUGIN_ROOT: sandbox.cwd,
      CLAUDE_PID: "42",
    };
    const publish = async (value: string) => Object.assign(env, { ANSWERS: value });
    const handOver = createHandOver({ pid: "42", folder: sandbox.cwd, files: nodeFiles, publish });
    const run = (input: object, event = "PreToolUse", text = JSON.stringify(input)) => {
      const { command } = shellCommand({ event, lane: "wait" }, "dist/hooks.mjs", "dist", true);
      const { stdout } = spawnSync(shell, ["-c", command], {
        input: `${text}\n`,
        env,
        encoding: "utf8",
        maxBuffer: 2e7,
      });
      return stdout.trim() === `node:${text}` ? "node got the input" : stdout;
    };
    return { env, handOver, run };
  }

  test("each call gets its own answer, as text", async () => {
    const { handOver, run } = setUp();
    const answer = JSON.stringify({ reason: "%s \\n * $(touch x) `x` '\"\t\n é @" });
    await handOver.leave(call("toolu_1"), `${answer}\n`);
    await handOver.leave(call("toolu_12"), "");
    await handOver.leave(call("[a-z]*"), "{}");
    expect([run(call("toolu_1")), run(call("toolu_12")), run(call("[a-z]*"))]).toEqual([answer, "", "{}"]);
  });

  test("any other call runs Node, on its whole input", async () => {
    const { env, handOver, run } = setUp();
    const outcomes = [run(call("toolu_1"))];
    await handOver.leave(call("toolu_1"), "{}");
    outcomes.push(
      run(call("toolu_12")),
      run(call("toolu_")),
      run(call("toolu_2", 'echo "tool_use_id":"toolu_1" \\n')),
      run(call("toolu_1"), "PostToolUse"),
      run({}, "PreToolUse", JSON.stringify(call("toolu_2"), null, 2)),
    );
    for (const pid of ["4", "2", "421", "", undefined]) {
      env.CLAUDE_PID = pid;
      outcomes.push(run(call("toolu_1")));
    }
    expect(outcomes).toEqual(Array(11).fill("node got the input"));
  });

  test("a withdrawn answer is gone", async () => {
    const { env, handOver, run } = setUp();
    await handOver.leave(call("toolu_1"), '{"a":1}');
    await handOver.withdraw(call("toolu_1"));
    expect(run(call("toolu_1"))).toBe("node got the input");
    expect(env.ANSWERS).not.toContain("toolu_1");
  });

  test("an input of 10 MB and many long answers pass, and the variable stays small", async () => {
    const { env, handOver, run } = setUp();
    const large = call("large", "é".repeat(5_000_000));
    const answer = JSON.stringify({ reason: "x".repeat(5000) });
    await handOver.leave(large, "{}");
    for (let index = 0; index < 40; index++) await handOver.leave(call(`toolu_${index}`), answer);
    expect([run(large), run(call("toolu_39")), run({ ...large, tool_use_id: "other" })]).toEqual([
      "{}",
      answer,
      "node got the input",
    ]);
    expect(env.ANSWERS?.length).toBeLessThan(16_000);
  });
});
