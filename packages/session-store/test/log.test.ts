import { expect, test } from "vitest";
import * as z from "zod/mini";
import { range, setup } from "./support/helpers.ts";

const wide = (index) => `${index} `.padEnd(1000, "x");

test("records are folded oldest first", async () => {
  const log = setup().scope.log("log");
  await log.append("a", "b");
  await log.append("c");
  expect(await log.fold((text, record) => text + record, ">")).toBe(">abc");
});

test("appends that are not awaited keep the order of the calls and the data of that moment", async () => {
  const { scope } = setup();
  const record = { index: 0 };
  await Promise.all(range(200).map((index) => scope.log("log").append(Object.assign(record, { index }))));
  expect(await scope.log("log").read()).toEqual(range(200).map((index) => ({ index })));
});

test("by default the newest 1,000 records are kept", async () => {
  const log = setup().scope.log("log");
  await log.append(...range(5000));
  expect(await log.read()).toEqual(range(1000, 4000));
  expect(await log.read({ last: 2000 })).toEqual(range(1000, 4000));
  expect(await log.read({ last: 0 })).toEqual([]);
});

test("the disk holds at least maxBytes of records, and at most a segment more", async () => {
  const { scope, files, paths } = setup();
  const log = scope.log("log", { maxBytes: 100_000 });
  for (const index of range(400)) await log.append(`${index}`.padEnd(330, "語"));
  const bytes = Buffer.byteLength((await Promise.all((await paths()).map(files.read))).join(""));
  expect(bytes).toBeGreaterThanOrEqual(100_000);
  expect(bytes).toBeLessThan(100_000 + 35_000);
  expect(await log.read({ last: 1 })).toEqual(["399".padEnd(330, "語")]);
});

test("with 10,000 records an append is still five small file calls, and the last record is one read", async () => {
  const { scope, calls } = setup();
  const log = scope.log("log", { maxRecords: 20_000 });
  await log.append(...range(10_000));
  calls.length = 0;
  await log.append("new");
  expect(calls.map(({ operation }) => operation)).toEqual(["read", "write", "list", "read", "rename"]);
  expect(calls[1].args[1].length).toBeLessThan(34_000);
  calls.length = 0;
  expect(await log.read({ last: 1 })).toEqual(["new"]);
  expect(calls).toHaveLength(1);
});

test("one append may be larger than a file", async () => {
  const log = setup().scope.log("log", { maxRecords: 6000, maxBytes: 10_000_000 });
  await log.append(...range(6000).map(wide));
  expect(await log.read()).toEqual(range(6000).map(wide));
});

test("expired records are hidden at once and leave the disk with the next append", async () => {
  const { scope, clock, paths } = setup();
  const log = scope.log("log", { ttlMs: 100 });
  await log.append(...range(100).map(wide));
  clock.now += 99;
  await log.append("young");
  expect(await log.read()).toHaveLength(101);
  clock.now += 1;
  expect(await log.read()).toEqual(["young"]);
  await log.append("newest");
  expect(await paths(".segment")).toEqual([]);
});

test("clear removes every record and segment", async () => {
  const { scope, paths } = setup();
  await scope.log("log").append(...range(100).map(wide));
  await scope.log("log").clear();
  expect(await scope.log("log").read()).toEqual([]);
  expect(await paths(".segment")).toEqual([]);
});

test("a lost segment costs only its own records", async () => {
  const { scope, files, paths } = setup();
  await scope.log("log").append(...range(100).map(wide));
  await files.remove((await paths(".segment"))[1]);
  expect(await scope.log("log").read()).toEqual([...range(32), ...range(36, 64)].map(wide));
});

test("last counts the records that the reader understands", async () => {
  const { scope } = setup();
  await scope.log("log").append(1, 2, "a", 3, "b");
  expect(await scope.log("log", { schema: z.number() }).read({ last: 2 })).toEqual([2, 3]);
});

test("a record over 1 MiB is refused with the others of its call", async () => {
  const log = setup().scope.log("log");
  await expect(log.append("small", "語".repeat(350_000))).rejects.toMatchObject({ code: "too-large" });
  expect(await log.read()).toEqual([]);
});

test.each([
  [{ maxRecords: 0 }, "maxRecords must be at least 1, but is 0."],
  [{ maxBytes: Number.NaN }, "maxBytes must be at least 1, but is NaN."],
  [{ maxBytes: Infinity }, "maxBytes must be at most 64 MiB, but is Infinity."],
  [{ ttlMs: -1 }, "ttlMs must be at least 1, but is -1."],
])("the bound %o is refused", (options, message) => {
  expect(() => setup().scope.log("log", options)).toThrow(new RangeError(message));
});
