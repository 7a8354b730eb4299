import { expect, test } from "vitest";
import { createStore } from "../src/index.ts";
import { DAY, errno, intercept, range, setup } from "./support/helpers.ts";

test("ordinary use keeps the number of sessions bounded", async () => {
  const { store, files, clock } = setup();
  for (const day of range(500)) {
    await store.session(`day ${day}`).log("log").append(day);
    clock.now += DAY;
  }
  expect((await files.list("/state/sessions")).length).toBeLessThan(60);
  for (const day of range(30, 470)) expect(await store.session(`day ${day}`).log("log").read()).toEqual([day]);
});

test("only the first write of a new session sweeps, and it looks at eight sessions at most", async () => {
  const { store, calls } = setup();
  for (const index of range(100)) await store.session(`${index}`).claim("key");
  calls.length = 0;
  await store.session("new").claim("key");
  await store.session("new").log("log").append(1);
  expect(calls.filter(({ operation }) => operation === "modified")).toHaveLength(8);
});

test("a write to any part of a session keeps all of it", async () => {
  const { store, clock } = setup({ sessionTtlMs: 100 });
  await store.session("s").claim("early");
  clock.now += 90;
  await store.session("s").log("log").append(1);
  clock.now += 90;
  expect(await store.sweep()).toBe(0);
  expect(await store.session("s").claim("early")).toBe(false);
});

test("a sweep leaves files and folders that are not the store's", async () => {
  const { store, files, clock } = setup();
  await store.session("s").claim("key");
  const [folder] = await files.list("/state/sessions");
  await files.write(`/state/sessions/${folder}/notes.jsonl`, "mine");
  await files.write("/state/sessions/other/log-a.jsonl", "mine");
  clock.now += 31 * DAY;
  await store.sweep();
  expect(await files.list(`/state/sessions/${folder}`)).toEqual(["notes.jsonl"]);
  expect(await files.list("/state/sessions/other")).toEqual(["log-a.jsonl"]);
});

test("a session that is resumed during a sweep keeps its new record", async () => {
  const { store, files, clock } = setup();
  const log = store.session("s").log("log");
  await log.append("old");
  clock.now += 31 * DAY;
  const racing = intercept(files, async (operation, [path], call) => {
    if (operation === "list" && path.startsWith("/state/sessions/")) await log.append("new");
    return call();
  });
  expect(await createStore({ files: racing, root: "/state", now: () => clock.now }).sweep()).toBe(0);
  expect(await log.read()).toEqual(["old", "new"]);
});

test("a sweep that fails does not fail the write that began it", async () => {
  const files = intercept(setup().files, (_, [path], call) =>
    path === "/state/sessions" ? Promise.reject(errno("EACCES")) : call(),
  );
  expect(await createStore({ files, root: "/state" }).session("s").claim("key")).toBe(true);
});
