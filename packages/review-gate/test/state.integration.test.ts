import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { openStore } from "@reflexkit/session-store/node";
import { expect, test } from "vitest";
import { filesUnder, project } from "./support/project.ts";

const WRITTEN_AT = 1_767_225_600_000;
const WRITTEN_IN = "/home/dev/app";

test("state in the first format still opens, in the middle of a turn", async () => {
  const p = project({ "a.ts": "lock();\n" }, { git: false });
  cpSync(new URL("fixtures/state-1", import.meta.url), p.state, { recursive: true });
  for (const file of filesUnder(p.state))
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(WRITTEN_IN, p.root));
  p.time.offset = WRITTEN_AT - Date.now();
  const store = openStore({ root: p.state, now: () => WRITTEN_AT });
  const gate = p.gate({ store: { ...store, project: () => store.project(WRITTEN_IN) } });
  const session = gate.session("one");

  expect(await gate.findings()).toMatchObject([
    { file: "a.ts", line: 1, fix: "Release it.", severity: "high", status: "open" },
  ]);
  expect(await gate.history()).toMatchObject([
    { outcome: "FAIL", usage: { inputTokens: 100 } },
    { purpose: "summary" },
  ]);
  expect(await gate.status()).toMatchObject({ open: 1, callsToday: 2 });
  expect(await session.undelivered()).toMatchObject([{ verdict: "FAIL" }]);
  expect(await session.takeSummary()).toContain("Decided on SQLite.");

  p.write("a.ts", "lock();\nunlock();\nREGION=plum-orchard\n");
  expect((await session.stop()).hold).toBe(false);
  expect(p.sent()).toEqual({ "a.ts": ["-start();", "+lock();", "+unlock();", "+[withheld]"] });
  expect(p.prompts[0]).toContain("Take the lock.");
});

test("a change that an interrupt set aside in the first format is reviewed in the next turn", async () => {
  const p = project({ "a.ts": "lock();\n" }, { git: false });
  cpSync(new URL("fixtures/state-1/snapshots", import.meta.url), `${p.state}/snapshots`, { recursive: true });
  const leftover = [{ path: p.path("a.ts"), before: "f844a39109b193268f86", after: "25c1ee11d00908091b91" }];
  const turn = { ended: true, startedAt: 1, activeAt: 1, baselines: [], edits: leftover, carried: [], leftover };
  await openStore({ root: p.state }).session("one").value("review-turn", { initial: {} }).set(turn);
  await p.start();
  await p.stop();
  expect(p.sent()).toEqual({ "a.ts": ["-start();", "+lock();"] });
});

test.each([
  ["garbage", () => "\0\0not json"],
  ["records of another shape", (text) => text.replace(/"data":.*/g, '"data":{"findings":7}}')],
])("after state is overwritten with %s, the next turn is reviewed", async (_, spoil) => {
  const p = project();
  await p.start();
  await p.edit("a.ts", "two\n");
  await p.stop();
  for (const file of filesUnder(p.state)) writeFileSync(file, spoil(readFileSync(file, "utf8")));
  await p.start();
  p.write("b.ts", "new\n");
  expect((await p.stop()).forUser).toBe("Review: PASS (1 file).");
});

test("eight sessions at once each have their own file reviewed once, two calls at a time", async () => {
  let [running, most] = [0, 0];
  const reviewer = async ({ prompt }) => {
    most = Math.max(most, ++running);
    p.prompts.push(prompt);
    await p.gate().status();
    running--;
    return { ok: true, text: "PASS" };
  };
  const p = project(undefined, { reviewer });
  const ids = [..."01234567"];
  await Promise.all(ids.map((id) => p.start(id)));
  await Promise.all(ids.map((id) => p.edit(`${id}.ts`, `${id}\n`, id)));
  const outcomes = await Promise.all(ids.map((id) => p.stop(id)));
  expect(outcomes.map(({ forUser }) => forUser)).toEqual(ids.map(() => "Review: PASS (1 file)."));
  expect(p.sent()).toEqual(Object.fromEntries(ids.map((id) => [`${id}.ts`, [`+${id}`]])));
  expect(most).toBeLessThanOrEqual(2);
});

test("a snapshot that cannot be written is an error of the store, with its remedy", async () => {
  const p = project();
  p.write("a.ts", "user\n");
  const session = p.gate({ snapshots: p.path("a.ts/snapshots") }).session("one");
  await expect(session.startTurn({ byPerson: true })).rejects.toMatchObject({
    name: "StoreError",
    message: `Cannot write to ${p.path("a.ts/snapshots")} (ENOTDIR). Check the state folder and its disk.`,
  });
});
