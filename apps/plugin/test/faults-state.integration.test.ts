import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  AS_RULED,
  bothPaths,
  expectTidy,
  failedHooks,
  failingWrites,
  filesIn,
  guarded,
  hostAfter,
  news,
  outcomes,
  SLOW_BACKGROUND,
  turn,
} from "./support/faults.ts";
import { bash, dataFolder, write } from "./support/plugin.ts";

const PASS = "reflex: Review: PASS (1 file).";
const CONSEQUENCE = "Until then rules stay in force, but pauses, review, reflect and the log may not work.";

/** Runs two turns that cannot save anything, and gives what the user was told. */
async function withoutState({ sandbox, start }, options) {
  const claude = await start([...turn(sandbox, "a.ts"), ...turn(sandbox, "b.ts")], options);
  await claude.send("Go, then reflect");
  await claude.send("Again");
  const run = await claude.close();
  // A pause that cannot be remembered only advises.
  expect(outcomes(run)).toEqual(["never", "ran", "ran", "ran", "never", "ran", "ran", "ran"]);
  expect(run.told[2]).toContain("[slow] Heed slow.");
  expect([run.code, run.stderr, run.told.length, failedHooks(run)]).toEqual([0, "", 10, []]);
  await expectTidy(sandbox);
  return news(run);
}

test.each(bothPaths)("a read-only state folder costs no rule, and is told once with its remedy: %s", async (mode) => {
  const project = await guarded();
  const { sandbox } = project;
  mkdirSync(dataFolder(sandbox), { recursive: true });
  chmodSync(dataFolder(sandbox), 0o500);
  // Root writes anywhere until it gives up that right.
  const asUser = process.getuid() === 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-dac_override" : "";
  const [told, ...more] = await withoutState(project, { mode, claude: hostAfter(sandbox, `exec ${asUser}`) });
  expect(told).toContain(`reflex: Cannot write in ${dataFolder(sandbox)}/state`);
  expect(told).toContain(`(EACCES). Make the state folder readable and writable for your user. ${CONSEQUENCE}`);
  expect(more).toEqual([]);
});

test("a full disk is told once, though the temporary folder is on it too", async () => {
  const project = await guarded();
  const told = await withoutState(project, { mode: "mods-off", env: failingWrites(project.sandbox, "full") });
  expect(told).toEqual([
    expect.stringContaining(`the disk is full (ENOSPC). Free some space on that disk. ${CONSEQUENCE}`),
  ]);
});

test.each(bothPaths)("a data folder that is removed during a turn comes back by itself: %s", async (mode) => {
  const { sandbox, start } = await guarded();
  const claude = await start(
    function* () {
      yield bash("echo slow");
      yield bash("echo by-shell > early.ts");
      rmSync(dataFolder(sandbox), { recursive: true, maxRetries: 5 });
      yield* turn(sandbox, "a.ts");
      yield* turn(sandbox, "b.ts");
    },
    { mode, env: SLOW_BACKGROUND },
  );
  const [first, second] = [await claude.send("Go"), await claude.send("Again")];
  expect([outcomes(first), outcomes(second)]).toEqual([["slow", "ran", ...AS_RULED], AS_RULED]);
  expect([news(first), news(second)]).toEqual([["reflex: Review: PASS (2 files)."], [PASS]]);
  expect(failedHooks(await claude.close())).toEqual([]);
  await expectTidy(sandbox);
});

test.each([
  ["garbled", "personal", (bytes) => bytes.map((byte, index) => (index % 7 === 3 ? byte ^ 0xa5 : byte))],
  ["cut", "mods-off", (bytes) => bytes.subarray(0, Math.floor(bytes.length * 0.8))],
  ["emptied", "mods-off", () => ""],
])("with every file of the data folder %s, a resumed session works and says so once: %s", async (_, mode, damage) => {
  const { sandbox, run, start } = await guarded({ maxRounds: 1 });
  const { sessionId } = await run([bash("echo slow"), write(sandbox, "old.ts", "BUG(old.ts)\n")], { mode });
  for (const file of filesIn(dataFolder(sandbox))) writeFileSync(file, damage(readFileSync(file)));

  const play = [...turn(sandbox, "a.ts", "BUG(a.ts)\n"), bash("echo mended > a.ts"), "Mended."];
  const claude = await start(play, { mode, resume: sessionId });
  const first = await claude.send("Go on, then reflect");
  expect(outcomes(first)).toEqual([...AS_RULED, "ran"]);
  expect(first.told[5]).toContain("The lock of a.ts leaks");
  expect(first.told[7]).toContain("/reflex:reflect");
  expect(news(first).filter((line) => line.includes("damaged"))).toEqual([
    expect.stringMatching(/^reflex: Saved state in \S+ was damaged.*`reflexkit review`/),
  ]);
  expect(news(await claude.send("Thanks"))).toEqual([]);
  expect(failedHooks(await claude.close())).toEqual([]);
  await expectTidy(sandbox);
});

test("a settings file that is broken from the start is told once where there is no terminal", async () => {
  const { sandbox, start } = await guarded();
  sandbox.write({ ".reflex/reflex.json": "{ broken" });
  const claude = await start(["Hello.", bash("ls")]);
  expect((await claude.send("Hello")).shown).toContain("reflex.json:1:3: broken is not valid JSON.");
  expect((await claude.send("Go")).shown).toBe("");
});
