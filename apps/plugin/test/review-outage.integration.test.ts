import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { bash, write } from "./support/plugin.ts";
import { AT_STOP, EAGER, eventually, mcpServers, reviewed, think, times } from "./support/review.ts";

const usageLimit = { status: 429, body: { error: { type: "usage_limit_reached", plan_type: "plus" } } };

test("A missing Codex blocks nothing, and only the user hears of the two choices, once", async () => {
  const { sandbox, gate, start, run } = await reviewed({ limits: EAGER });
  const turn = (name) => [write(sandbox, name, "BUG\n"), bash(`ls missing-${name}`), "Done."];
  const claude = await start([...turn("a.ts"), ...turn("b.ts")], { env: { PATH: sandbox.env().PATH } });
  const [first, second] = [await claude.send("Go"), await claude.send("Again")];
  expect(first.shown).toMatch(/^[^\n]*Codex is not installed.*npm install -g @openai\/codex.*"enabled": false[^\n]*$/);
  expect(second.shown).toBe("");
  expect([first.told.length, second.told.length]).toEqual([3, 3]);
  expect([...first.told, ...second.told].join()).not.toMatch(/UNCERTAIN|not installed/);
  await eventually(async () => (await gate.status()).callsToday).toBe(0);
  expect(first.shown).toContain('"reviewer": "claude"');
  expect((await run(turn("c.ts"), { env: { PATH: sandbox.env().PATH } })).shown).toBe("");
});

test("A usage limit clears no FAIL and makes none: the finding is unverified, calls pause, the user hears once", async () => {
  const { codex, gate, start } = await reviewed({ limits: AT_STOP });
  const judge = codex.script;
  codex.script = (request) => (request.index === 0 ? judge(request) : usageLimit);
  const claude = await start([
    ...[bash("echo 'BUG(a.ts)' > a.ts"), "Done.", bash("echo mended > a.ts"), "Mended."],
    ...[bash("echo new > b.ts"), "Done."],
  ]);
  const [first, second] = [await claude.send("Go"), await claude.send("More")];
  expect([first.told.length, second.told.length]).toEqual([4, 2]);
  expect(first.shown).toContain("unverified: a.ts:1");
  expect(second.shown).toContain("Not reviewed.");
  expect(times("hit your usage limit", [first.shown, second.shown])).toBe(1);
  expect(first.shown + second.shown).not.toContain("PASS");
  expect(await gate.findings()).toMatchObject([{ file: "a.ts", status: "unverified" }]);
  expect(codex.requests).toHaveLength(2);
});

test("A Codex that hangs costs one wait, whatever follows, and leaves no process", async () => {
  const { sandbox, codex, start, sent } = await reviewed({ limits: { ...AT_STOP, stopWaitSeconds: 2 } });
  codex.script = { end: "hang" };
  const steps = [think("One."), think("Two."), write(sandbox, "a.ts", "code\n"), "Done.", bash("echo code > b.ts")];
  const claude = await start(steps, { mcpServers });
  const shown = [(await claude.send("Go")).shown, (await claude.send("More")).shown];
  expect(times("gave no answer", shown)).toBe(1);
  expect(times("Not reviewed.", shown)).toBe(2);
  expect(sent()).not.toMatch(/Two\.|\+code/);
  await claude.close();
  await eventually(() => processesOf(codex)).toEqual([]);
});

test("What met a server error in one run is reviewed with the next run's edit of the file", async () => {
  const { codex, run } = await reviewed({ limits: AT_STOP });
  const judge = codex.script;
  codex.script = { status: 400, body: { error: { message: "The gateway is down." } } };
  expect((await run([bash("echo 'BUG(a.ts)' > a.ts")])).shown).toContain("Not reviewed.");
  codex.script = judge;
  const next = await run([bash("echo more >> a.ts"), "Done.", bash("echo mended > a.ts")]);
  expect(next.told[2]).toContain("The lock of a.ts leaks");
  expect(codex.requests.at(-2).prompt).toContain("+BUG(a.ts)");
});

test.runIf(process.platform === "linux")(
  "A review that is killed with its host leaves no process, and nothing that blocks the next Stop",
  async () => {
    const { sandbox, codex, run } = await reviewed({ limits: { ...EAGER, maxConcurrent: 1, stopWaitSeconds: 1500 } });
    const judge = codex.script;
    codex.script = (request) => (request.index === 0 ? { end: "hang" } : judge(request));
    const killed = await run(async function* () {
      yield write(sandbox, "a.ts", "first\n");
      await codex.request(0);
      // Claude Code and the hooks, but not Codex, whose environment has no variable of Claude Code's.
      for (const pid of processesOf(codex).filter(isClaudes)) process.kill(pid, "SIGKILL");
    });
    expect(killed.code).toBeNull();
    await eventually(() => processesOf(codex)).toEqual([]);

    const next = await run([bash("echo second > b.ts")]);
    expect(next.shown).toContain("reflex: Review: PASS");
  },
);

/** The processes of this test: each has its throw-away CODEX_HOME. */
function processesOf({ home }) {
  const { stdout } = spawnSync("sh", ["-c", 'grep -lzxF "$0" /proc/[0-9]*/environ', `CODEX_HOME=${home}`], {
    encoding: "utf8",
  });
  return (stdout.match(/\d+/g) ?? []).map(Number);
}

const isClaudes = (pid) => spawnSync("grep", ["-qz", "^CLAUDE", `/proc/${pid}/environ`]).status === 0;
