import { join } from "node:path";
import { openProject } from "@reflexkit/project";
import { expect, test, vi } from "vitest";
import {
  AS_RULED,
  bothPaths,
  bytesIn,
  expectTidy,
  failedHooks,
  filesIn,
  guarded,
  news,
  outcomes,
  turn,
} from "./support/faults.ts";
import { hostFor, read, rule, stateOf } from "./support/guard.ts";
import { createProject, dataFolder, write } from "./support/plugin.ts";
import { AT_STOP, reviewed } from "./support/review.ts";

// The limit only ends a hang, also on a slow and busy machine.
const timeoutMs = 900_000;

test("eight sessions in one project each get their own pauses and findings", { timeout: timeoutMs }, async () => {
  const { sandbox, codex, gate, run } = await guarded({ stopWaitSeconds: 900 });
  const files = Array.from({ length: 8 }, (_, index) => `file${index}.ts`);
  // All stop at once. A change whose hook is still starting could be anyone's, so each waits until all are noted.
  const edits = (await stateOf(sandbox)).project.store.project(sandbox.cwd).log("review-edits");
  const noted = (count) => expect.poll(() => edits.read(), { timeout: timeoutMs, interval: 200 }).toHaveLength(count);
  const play = (file) =>
    async function* () {
      yield* turn(sandbox, file, `BUG(${file})\n`).slice(0, -1);
      await noted(8);
      yield "Done.";
      yield write(sandbox, file, "mended\n");
      await noted(16);
    };
  const runs = await Promise.all(
    files.map((file, index) => run(play(file), { mode: bothPaths[index % 2], timeoutMs })),
  );
  for (const [index, one] of runs.entries()) {
    expect([one.code, outcomes(one), failedHooks(one)]).toEqual([0, [...AS_RULED, "ran"], []]);
    expect(one.told).toHaveLength(7);
    expect(one.told[5].match(/The lock of \S+/g)).toEqual([`The lock of ${files[index]}`]);
    expect(news(one).at(-1)).toBe("reflex: Review: PASS (1 file).");
  }
  expect((await stateOf(sandbox)).decisions).toHaveLength(8 * 3);
  expect(await gate.status()).toMatchObject({ running: 0, open: 0, callsToday: 16 });
  expect(codex.peak).toBeLessThanOrEqual(2);
  await expectTidy(sandbox);
});

test("5,000 calls in one session are all judged, and the state stays bounded", { timeout: timeoutMs }, async () => {
  const settings = [
    rule("never", { on: "read", path: "never-*" }),
    rule("slow", { on: "read", path: "slow-*", action: "pause" }),
  ];
  const { sandbox, run } = await reviewed({ limits: AT_STOP, settings, files: { "plain.txt": "plain" } });
  const before = await stateOf(sandbox);
  const old = { at: 0, session: "old", tool: "Read", call: "x", action: "reject", outcome: "blocked", rules: [] };
  await before.project.store
    .project(sandbox.cwd)
    .log("decisions", { maxRecords: 2000 })
    .append(...Array(2000).fill(old));
  // With the log full already, these matches overflow both it and the pauses.
  const expected = Array.from({ length: 5000 }, (_, index) => ["slow", "never"][index % 19] ?? "ran");
  const calls = expected.map((name, index) =>
    read(join(sandbox.cwd, name === "ran" ? "plain.txt" : `${name}-${index}`)),
  );
  const messages = Array.from({ length: 50 }, (_, index) => calls.slice(index * 100, index * 100 + 100));
  const result = await run([...messages, write(sandbox, "a.ts", "fine\n")], { hookEvents: false, timeoutMs });

  expect(outcomes(result).toSorted()).toEqual([...expected, "ran"].toSorted());
  expect(news(result)).toEqual(["reflex: Review: PASS (1 file)."]);
  const { decisions, path, project } = await stateOf(sandbox);
  const pauses = await project.store.project(sandbox.cwd).table("pauses").read();
  expect([path, decisions.length, pauses.size]).toEqual(["in-process", 2000, 256]);
  expect(decisions.filter(({ session }) => session !== "old")).toHaveLength(528);
  const state = join(dataFolder(sandbox), "state");
  expect(bytesIn(state)).toBeLessThan(1_000_000);
  expect(filesIn(state).length).toBeLessThan(100);
  await expectTidy(sandbox);
});

test("calls that run at once in one process take turns at the state, instead of colliding", async () => {
  const host = hostFor(createProject());
  const write = vi.fn(host.files.write);
  const counting = { ...host, files: { ...host.files, write } };
  const append = async (index) => (await openProject(counting)).store.user().log("calls").append(index);
  await Promise.all(Array.from({ length: 20 }, (_, index) => append(index)));
  expect(write).toHaveBeenCalledTimes(20);
});
