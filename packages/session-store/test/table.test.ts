import { expect, test } from "vitest";
import * as z from "zod/mini";
import { range, setup } from "./support/helpers.ts";

test("an update may add, delete and edit in place, and returns the callback's result", async () => {
  const table = setup().scope.table("table");
  await table.set("kept", { count: 1 });
  await table.set("gone", { count: 2 });
  const size = await table.update((entries) => {
    entries.get("kept").count++;
    entries.delete("gone");
    return entries.set("__proto__", { count: 3 }).size;
  });
  expect(size).toBe(2);
  expect([...(await table.read())]).toEqual([
    ["kept", { count: 2 }],
    ["__proto__", { count: 3 }],
  ]);
  expect(await table.get("gone")).toBeUndefined();
});

test("without a bound an entry outlives any number of later ones", async () => {
  const table = setup().scope.table("table");
  await table.set("open", "finding");
  await table.update((entries) => range(20_000).map((index) => entries.set(`${index}`, index)));
  expect(await table.get("open")).toBe("finding");
});

test("maxEntries drops the entry written longest ago, and setting an equal value renews one", async () => {
  const table = setup().scope.table("table", { maxEntries: 3 });
  for (const key of "abcad") await table.set(key, true);
  expect([...(await table.read()).keys()]).toEqual(["c", "a", "d"]);
});

test("an entry expires by its own last write, not by its neighbours'", async () => {
  const { scope, clock } = setup();
  const table = scope.table("leases", { ttlMs: 100 });
  await table.set("old", 1);
  clock.now += 99;
  await table.set("new", 2);
  expect(await table.get("old")).toBe(1);
  clock.now += 1;
  expect(await table.update((entries) => [...entries.keys()])).toEqual(["new"]);
});

test("an update that changes nothing is one read", async () => {
  const { scope, calls } = setup();
  expect(await scope.table("table").delete("absent")).toBe(false);
  expect(await scope.value("value", { initial: [1] }).update((old) => [...old])).toEqual([1]);
  expect(calls.map(({ operation }) => operation)).toEqual(["read", "read"]);
});

test("fields that a schema strips stay on the entries that were not written", async () => {
  const { scope } = setup();
  await scope.table("table").set("a", { known: 1, newer: 2 });
  await scope.table("table", { schema: z.object({ known: z.number() }) }).set("b", { known: 3 });
  expect(await scope.table("table").get("a")).toEqual({ known: 1, newer: 2 });
});

test("a callback's error reaches the caller, stores nothing and holds up no later write", async () => {
  const table = setup().scope.table("table");
  const error = Object.assign(new Error("mine"), { code: "ENOENT" });
  const failed = table.update((entries) => {
    entries.set("a", 1);
    throw error;
  });
  const next = table.set("b", 2);
  await expect(failed).rejects.toBe(error);
  await next;
  expect([...(await table.read())]).toEqual([["b", 2]]);
});

test("an asynchronous callback and a key that is no string are refused", async () => {
  const table = setup().scope.table("table");
  await expect(table.update(async () => {})).rejects.toThrow("An update's callback must be synchronous.");
  await expect(table.set(7, "x")).rejects.toThrow("An id, name or key must be a string, but is 7.");
});

test("a table refuses to pass 4 MiB and keeps what it had", async () => {
  const table = setup().scope.table("table");
  await table.set("a", "語".repeat(1_000_000));
  await expect(table.set("b", "語".repeat(400_000))).rejects.toMatchObject({ code: "too-large" });
  expect([...(await table.read()).keys()]).toEqual(["a"]);
});

test("a value may be edited in place without touching its initial", async () => {
  const initial = [];
  const value = setup().scope.value("value", { initial });
  await value.update((list) => Object.assign(list, ["a"]));
  expect([await value.get(), initial]).toEqual([["a"], []]);
});

test("null is a value, and an expired value is the initial again", async () => {
  const { scope, clock } = setup();
  const value = scope.value("value", { initial: 1, ttlMs: 5 });
  await value.set(null);
  expect(await value.get()).toBeNull();
  clock.now += 5;
  expect(await value.get()).toBe(1);
});

test("two versions that cannot read each other's value each keep their own", async () => {
  const { scope } = setup();
  const older = scope.value("value", { initial: 0, schema: z.number() });
  const newer = scope.value("value", { initial: "", schema: z.string() });
  for (const _ of range(3)) {
    await older.update((count) => count + 1);
    await newer.update((text) => `${text}x`);
  }
  expect([await older.get(), await newer.get()]).toEqual([3, "xxx"]);
});

test("an update that returns new entries instead of editing them is refused, and one that returns a copy is not", async () => {
  const table = setup().scope.table("table");
  await table.set("old", 1);
  await expect(table.update((entries) => new Map([...entries, ["new", 2]]))).rejects.toThrow("stores no returned Map");
  const taken = await table.update((entries) => {
    const copy = new Map(entries);
    entries.clear();
    return copy;
  });
  expect([[...taken], (await table.read()).size]).toEqual([[["old", 1]], 0]);
});
