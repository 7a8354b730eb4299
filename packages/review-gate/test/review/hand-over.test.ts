import { expect, test } from "vitest";
import { fail, project } from "../support/project.ts";

const PROBLEM = "The lock is never released";
const kept = { hasArrived: async () => false };

/** A turn in which a background FAIL has been handed to the host. */
async function handed(settings = {}) {
  const p = project(undefined, { settings });
  p.replies.push(fail());
  await p.start();
  await p.edit("a.ts", "bad\n");
  const { notice } = await p.background();
  expect(await p.session().handOver(notice.id)).toBe(true);
  return { p, id: notice.id };
}

test("a notice that was handed over is given to nobody else", async () => {
  const { p, id } = await handed();
  expect(await p.session().undelivered()).toEqual([]);
  expect(await p.session().confirmDelivery([id])).toEqual([]);
  expect(await p.session().handOver(id)).toBe(false);
});

test("a hold only names a FAIL that the host still has, and the next hold spells it out", async () => {
  const { p } = await handed();
  p.write("b.ts", "bad too\n");
  p.replies.push(fail("b.ts", "The file stays open."));
  const first = await p.session().stop(kept);
  expect(first.forAgent).toMatch(/b\.ts:1: The file stays open.*Read a\.ts:1 now/s);
  expect(first.forAgent).not.toContain(PROBLEM);
  expect(first.forUser).toBe(`Review: FAIL, 2 findings (round 1 of 3): a.ts:1 ${PROBLEM}.`);
  expect((await p.session().stop(kept)).forAgent).toContain(PROBLEM);
});

test.each([
  ["it has arrived", {}, { hasArrived: async () => true }],
  ["its arrival cannot be checked", {}, { hasArrived: () => Promise.reject(new Error("No transcript")) }],
  ["no check is given", {}, {}],
  ["this is the last round", { maxRounds: 1 }, kept],
])("a hold spells out a FAIL that was handed over if %s", async (_, settings, options) => {
  const { p } = await handed(settings);
  expect((await p.session().stop(options)).forAgent).toContain(PROBLEM);
});

test("a hold spells out a FAIL that was handed over before the last prompt", async () => {
  const { p } = await handed();
  p.time.offset += 1000;
  await p.start();
  expect((await p.session().stop(kept)).forAgent).toContain(PROBLEM);
});

test("the counts are read without a look at the files", async () => {
  const { p } = await handed();
  p.write("a.ts", "one\n");
  expect(await p.gate().counts()).toEqual({ running: 0, open: 1 });
  expect(await p.findings()).toEqual([]);
  expect(await p.gate().counts()).toEqual({ running: 0, open: 0 });
});
