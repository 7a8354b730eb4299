import { expect, test } from "vitest";
import * as z from "zod/mini";
import { setup } from "./support/helpers.ts";

const cycle = {};
cycle.self = cycle;

test.each([
  [undefined, "it is undefined"],
  [{ count: Number.NaN }, "it holds NaN"],
  [{ seen: new Set() }, "it holds a value of type Set"],
  [[new Map()], "it holds a value of type Map"],
  [{ error: new Error("lost") }, "it holds a value of type Error"],
  [{ run() {} }, "it holds a value of type Function"],
  [1n, "it holds a value of type BigInt"],
  [cycle, "Converting circular structure"],
])("record %# is refused because JSON would lose it", async (record, reason) => {
  const { scope } = setup();
  const refusal = { code: "invalid-record", message: expect.stringContaining(`not JSON data: ${reason}`) };
  await expect(scope.log("log").append(record)).rejects.toMatchObject(refusal);
  await expect(scope.table("table").update((entries) => entries.set("a", record))).rejects.toMatchObject(refusal);
  await expect(scope.value("value", { initial: {} }).update(() => record)).rejects.toMatchObject(refusal);
});

test("a record that readers would skip is refused with the field named", async () => {
  const schema = z.object({ files: z.array(z.string("Expected text")) });
  const log = setup().scope.log("log", { schema });
  await expect(log.append({ files: ["a", 1] })).rejects.toThrow(
    "The record does not fit its schema: Expected text at files.1. Store plain JSON data that the schema accepts.",
  );
});

test("readers get the schema's output", async () => {
  const { scope } = setup();
  const schema = z.object({ when: z.coerce.date(), tags: z._default(z.array(z.string()), []) });
  await scope.log("log").append({ when: new Date(5), unset: undefined });
  expect(await scope.log("log", { schema }).read()).toEqual([{ when: new Date(5), tags: [] }]);
});

test("an asynchronous schema works, and a guard that throws has refused", async () => {
  const { scope } = setup();
  await scope.log("log").append(null, { size: 1 }, { size: 2 });
  const schema = z.object({ size: z.number().check(z.refine(async (size) => size > 1)) });
  expect(await scope.log("log", { schema }).read()).toEqual([{ size: 2 }]);
  expect(await scope.log("log", { schema: (data) => data.size === 1 }).read()).toEqual([{ size: 1 }]);
});
