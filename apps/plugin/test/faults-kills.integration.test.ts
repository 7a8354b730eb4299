import { join } from "node:path";
import { expect, test } from "vitest";
import {
  AS_RULED,
  expectTidy,
  failedHooks,
  failingWrites,
  guarded,
  hostAfter,
  news,
  outcomes,
  turn,
} from "./support/faults.ts";
import { bash, write } from "./support/plugin.ts";

/** A turn whose FAIL blocks Stop until it is mended. */
const failAndMend = (sandbox) => [
  ...turn(sandbox, "last.ts", "BUG(last.ts)\n"),
  bash("echo mended > last.ts"),
  "Mended.",
];

function expectAllWell(report) {
  expect(outcomes(report)).toEqual([...AS_RULED, "ran"]);
  expect(report.told[5]).toContain("The lock of last.ts leaks");
  expect(news(report).at(-1)).toContain("reflex: Review: PASS");
  expect(news(report).join()).not.toMatch(/damaged|problem:|failed/);
  expect(failedHooks(report)).toEqual([]);
}

test("hooks that are killed before each of their changes to the disk in turn leave state that works", async () => {
  const { sandbox, start, gate } = await guarded({ quietSeconds: 0, intervalSeconds: 0 });
  const env = failingWrites(sandbox, 1);
  let steps = [];
  const claude = await start(
    function* () {
      for (;;) yield steps.shift();
    },
    { env },
  );
  let change = 0;
  for (let wasKilled = true; wasKilled; ) {
    sandbox.write({ [env.FAULT_FILE]: String(++change) });
    steps = [bash("touch never"), write(sandbox, `${change}.ts`, "fine\n")];
    const report = await claude.send("Go");
    expect([outcomes(report), report.answer]).toEqual([["never", "ran"], "done"]);
    wasKilled = failedHooks(report).length > 0;
  }
  expect(change).toBeGreaterThan(6);

  sandbox.write({ [env.FAULT_FILE]: "" });
  steps = failAndMend(sandbox);
  expectAllWell(await claude.send("Once more"));
  await claude.close();
  expect(await gate.status()).toMatchObject({ running: 0, open: 0 });
  await expectTidy(sandbox);
});

test("Claude Code can be killed during any kind of hook, and the resumed session reviews what was left", async () => {
  const { sandbox, codex, run, start, sent } = await guarded();
  const pidFile = join(sandbox.root, "pid");
  const claude = hostAfter(sandbox, `echo $$ > '${pidFile}'; exec`);
  const { sessionId: resume } = await run([]);
  const hook = (name) => (session) =>
    session.waitFor((event) => event.subtype === "hook_started" && event.hook_event === name);
  const moments = [
    ...["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"].map(hook),
    // The session before may have reached Codex too, and this one has no process id until it has started.
    (session) => Promise.all([hook("Stop")(session), codex.request(codex.requests.length)]),
  ];

  const judge = codex.script;
  codex.script = { end: "hang" };
  for (const [index, moment] of moments.entries()) {
    const session = await start([write(sandbox, `${index}.ts`, `left_${index}\n`)], {
      claude,
      resume,
      mode: "mods-off",
    });
    session.post("Go");
    await moment(session);
    const pid = Number(sandbox.read(pidFile));
    // Zero would mean the test runner's own process group.
    expect(pid).toBeGreaterThan(0);
    process.kill(pid, "SIGKILL");
    expect((await session.close()).code).toBeNull();
    await expectTidy(sandbox);
  }

  codex.script = judge;
  codex.requests.length = 0;
  expectAllWell(await run(failAndMend(sandbox), { resume }));
  for (const index of [3, 4, 5]) expect(sent()).toContain(`+left_${index}`);
  await expectTidy(sandbox);
});
