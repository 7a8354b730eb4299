import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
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
  function setUp(sentinel = () => undefined) {
    const env: Record<string, string | undefined> = {
      PATH: `${sandbox.cwd}/bin:/usr/bin:/bin`,
      CLAUDE_PLUGIN_ROOT: sandbox.cwd,
      CLAUDE_PID: "42",
      HOME: sandbox.home,
    };
    const publish = vi.fn(async (value) => Object.assign(env, { ANSWERS: value }));
    const handOver = createHandOver({ pid: "42", folder: sandbox.cwd, files: nodeFiles, publish, sentinel });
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
    return { env, handOver, publish, run };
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

  test("one standing answer serves all empty ones, for this host and event, while its sentinel lives", async () => {
    let sentinel = process.pid;
    const { env, handOver, publish, run } = setUp(() => sentinel);
    await handOver.leave(call("toolu_1"), "");
    await handOver.leave(call("toolu_2"), "");
    expect([run(call("toolu_1")), run(call("toolu_2")), publish.mock.calls.length]).toEqual(["", "", 1]);

    const outcomes = [run(call("toolu_1"), "PostToolUse")];
    for (const pid of ["4", "421", "", undefined]) {
      env.CLAUDE_PID = pid;
      outcomes.push(run(call("toolu_1")));
    }
    env.CLAUDE_PID = "42";
    sentinel = spawnSync("true").pid;
    await handOver.leave(call("toolu_3"), "");
    expect([...outcomes, run(call("toolu_3"))]).toEqual(Array(6).fill("node got the input"));
  });

  test("no answer stands beside one that says something, or once it is taken back", async () => {
    const { handOver, run } = setUp(() => process.pid);
    const answers = () => ["before", "held", "after", "unjudged"].map((id) => run(call(id)));
    await handOver.leave(call("before"), "");
    await handOver.leave(call("held"), "{}");
    await handOver.leave(call("after"), "");
    expect(answers()).toEqual(["", "{}", "", "node got the input"]);
    await handOver.withdraw(call("held"));
    await handOver.leave(call("last"), "");
    expect(answers()).toEqual(["", "", "", ""]);
    await handOver.spellOut();
    expect(answers()).toEqual(["", "node got the input", "", "node got the input"]);
  });

  test("a private answer stays out of the variable, unless no file can be written", async () => {
    const { env, handOver, run } = setUp();
    await handOver.leave(call("toolu_1"), '{"secret":1}', true);
    expect([run(call("toolu_1")), env.ANSWERS.includes("secret")]).toEqual(['{"secret":1}', false]);
    vi.spyOn(nodeFiles, "write").mockRejectedValueOnce(new Error("EROFS"));
    await handOver.leave(call("toolu_2"), '{"secret":2}', true);
    expect(run(call("toolu_2"))).toBe('{"secret":2}');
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
