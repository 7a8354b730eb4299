import { expect, test } from "vitest";
import { range, setup } from "./support/helpers.ts";

test("opening a store, a scope, a log, a table or a value touches no file", () => {
  const { store, calls } = setup();
  for (const scope of [store.session("s"), store.project("/app")]) {
    scope.log("a");
    scope.table("a");
    scope.value("a", { initial: 0 });
  }
  expect(calls).toEqual([]);
});

test("a log, a table and a value may share a name", async () => {
  const { scope } = setup();
  await scope.log("a").append(1);
  await scope.table("a").set("value", 2);
  await scope.value("a", { initial: 0 }).set(3);
  expect([await scope.log("a").read(), await scope.table("a").get("value")]).toEqual([[1], 2]);
});

test("a trailing slash names the same project", async () => {
  const { store } = setup();
  expect([await store.project("/app").claim("a"), await store.project("/app/").claim("a")]).toEqual([true, false]);
});

test("a missing session id is named as the fault", () => {
  expect(() => setup().store.session(undefined)).toThrow("An id, name or key must be a string, but is undefined.");
});

test("a claim can be made again after ttlMs, and failed claims do not extend it", async () => {
  const { scope, clock } = setup();
  const results = [];
  for (const wait of [0, 99, 1, 99]) {
    clock.now += wait;
    results.push(await scope.claim("key", { ttlMs: 100 }));
  }
  expect(results).toEqual([true, false, true, false]);
});

test("a claim is remembered after thousands of others, and its key is not stored", async () => {
  const { scope, files, paths } = setup();
  await scope.claim("secret");
  for (const index of range(2000)) await scope.claim(`toolu_${index}`);
  expect(await scope.claim("secret")).toBe(false);
  expect(await paths()).toHaveLength(16);
  expect((await Promise.all((await paths()).map(files.read))).join()).not.toContain("secret");
});
