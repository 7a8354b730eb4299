import { openStore } from "@reflexkit/session-store/node";
import { expect, test } from "vitest";
import { takeWarnings } from "../../src/status.ts";
import { fail, numbered, PASS, project, UNCERTAIN } from "../support/project.ts";

/** A clock that moves only when the test moves it. */
function manualClock() {
  let now = Date.now();
  const sleepers = [];
  const clock = { now: () => now, sleep: () => new Promise((resolve) => sleepers.push(resolve)) };
  const advance = (ms) => {
    now += ms;
    for (const wake of sleepers.splice(0)) wake();
  };
  return { clock, advance, asleep: (count) => expect.poll(() => sleepers.length, { timeout: 60_000 }).toBe(count) };
}

test("a burst of ten edits costs one small call after two seconds of quiet, and one at the stop", async () => {
  const { clock, advance, asleep } = manualClock();
  const p = project(undefined, { clock });
  await p.start();
  const waiting = [];
  for (let index = 0; index < 10; index++) {
    await p.edit(`${index}.ts`, `export const n = ${index};\n`);
    waiting.push(p.background());
    await asleep(index === 0 ? 1 : 2);
    advance(1999);
    await waiting[index - 1];
    await asleep(1);
  }
  expect(p.prompts).toEqual([]);
  advance(1);
  expect((await Promise.all(waiting)).map(({ notice }) => notice?.verdict)).toEqual([...Array(9), "PASS"]);
  expect((await p.stop()).forUser).toBe("Review: PASS (10 files).");
  expect(p.prompts).toHaveLength(2);
  expect(p.prompts.join().length).toBeLessThan(7000);
});

test("background reviews come a minute apart, and a stop does not wait for that", async () => {
  const { clock, advance, asleep } = manualClock();
  const p = project(undefined, { clock, settings: { quietSeconds: 0 } });
  await p.start();
  await p.edit("a.ts", "two\n");
  await p.background();
  await p.edit("a.ts", "three\n");
  const second = p.background();
  await asleep(1);
  advance(59_999);
  await asleep(1);
  advance(1);
  expect((await second).notice.verdict).toBe("PASS");

  await p.edit("a.ts", "four\n");
  const third = p.background();
  await asleep(1);
  await p.stop();
  advance(1);
  expect(await third).toEqual({});
  expect(p.prompts).toHaveLength(3);
});

test("only what is new since the last review is sent, and known content not at all", async () => {
  const p = project({ "a.ts": numbered(60) });
  await p.start();
  for (const replaced of [{ 1: "first" }, { 1: "first", 60: "second" }, { 1: "first" }]) {
    await p.edit("a.ts", numbered(60, replaced));
    await p.background();
  }
  expect(p.sent()).toEqual({ "a.ts": ["-line 1", "+first", "-line 60", "+second"] });
});

test.each([
  ["PASS", PASS, "> Looks right."],
  ["UNCERTAIN", UNCERTAIN, "> Cannot tell."],
  ["FAIL", fail(), "a.ts:1: The lock is never released."],
])("a %s and its opinion wait until their delivery is confirmed, once", async (verdict, reply, words) => {
  const p = project();
  p.replies.push(reply);
  await p.start();
  await p.edit("a.ts", "two\n");
  const { notice } = await p.background();
  expect(notice.verdict).toBe(verdict);
  for (const part of [words, notice.id, verdict]) expect(notice.text).toContain(part);
  expect(await p.session().undelivered()).toEqual([notice]);
  expect(await p.session().confirmDelivery([notice.id])).toEqual([notice.id]);
  expect(await p.session().confirmDelivery([notice.id])).toEqual([]);
  expect(await p.session().undelivered()).toEqual([]);
});

test("a PASS at the stop waits for the next prompt, and a FAIL that was mended meanwhile does not", async () => {
  const p = project();
  p.replies.push(fail());
  await p.start();
  await p.edit("a.ts", "bad\n");
  await p.background();
  await p.edit("a.ts", "fixed\n");
  expect((await p.stop()).forAgent).toBeUndefined();
  expect((await p.session().undelivered()).map(({ verdict }) => verdict)).toEqual(["PASS"]);
});

test("a FAIL is taken once, with a tool call or else by the stop, whose own review replaces it", async () => {
  const p = project();
  const take = () => takeWarnings(openStore({ root: p.state }), "one");
  p.replies.push(fail(), fail("b.ts", "It leaks."), fail("b.ts", "It leaks."));
  await p.start();
  await p.edit("a.ts", "bad\n");
  await p.background();
  expect([await take(), await take()]).toEqual([[expect.stringContaining("The lock is never released.")], []]);
  await p.edit("b.ts", "bad\n");
  await p.background();
  expect((await p.stop()).forAgent.split("It leaks.")).toHaveLength(2);
  expect(await take()).toEqual([]);
});

test("background reviews leave half of a turn's calls to its stops", async () => {
  const p = project(undefined, { settings: { turnCalls: 4 } });
  await p.start();
  for (const name of "bcde") {
    await p.edit(`${name}.ts`, `${name}\n`);
    await p.background();
  }
  expect(p.prompts).toHaveLength(2);
  expect((await p.stop()).forUser).toBe("Review: PASS (4 files).");
});
