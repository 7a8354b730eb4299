import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStore, memoryFiles } from "../src/index.ts";
import { openStore } from "../src/node.ts";
import { range, setup, tempFolder } from "./support/helpers.ts";

// The sample was written by format 1. Never regenerate it: every later version must pass this test.
test("state of format 1 opens and can be added to", async () => {
  const root = tempFolder();
  cpSync(join(import.meta.dirname, "fixtures/format-1"), root, { recursive: true });
  const store = openStore({ root });
  const session = store.session("0b9e6c1a-52d7-4f0e-9c3b-7a1d2e4f6a80");
  const project = store.project("/home/dev/プロジェクト app");

  expect([await session.claim("welcome"), await session.claim("other")]).toEqual([false, true]);
  expect(await project.table("findings").get("src/lock.ts")).toEqual({ line: 12, problem: "Never released" });
  const quota = store.user().value("quota", { initial: 0 });
  expect(await quota.update((calls) => calls + 1)).toBe(42);
  await project.log("decisions").append({ turn: 40 });
  expect((await project.log("decisions").read()).map(({ turn }) => turn)).toEqual(range(41));
});

async function rewritten(edit) {
  const { scope, files, paths } = setup();
  const log = scope.log("log");
  await log.append("a", "b", "c");
  const [path] = await paths();
  await files.write(path, edit(await files.read(path)));
  return { log, path, content: () => files.read(path) };
}

test.each([
  ["saved with a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`, ["a", "b", "c"]],
  ["cut in its last line", (text) => text.slice(0, -4), ["a", "b"]],
  ["damaged in the middle", (text) => text.replace('"b"', "\0\0\0"), ["a", "c"]],
  ["without its header", (text) => text.slice(10), ["a", "b", "c"]],
  ["emptied", () => "", []],
  ["overwritten", () => "null\n[]\n{oops}", []],
])("a file %s keeps its other records and takes new ones", async (_, edit, kept) => {
  const { log } = await rewritten(edit);
  await log.append("d");
  expect(await log.read()).toEqual([...kept, "d"]);
});

test("a line of an unknown kind is skipped and kept", async () => {
  const { log, content } = await rewritten((text) => `${text}{"later": true}\n`);
  await log.append("d");
  expect(await log.read()).toEqual(["a", "b", "c", "d"]);
  expect(await content()).toContain('\n{"later": true}\n');
});

test("a file of a newer format is neither read nor overwritten", async () => {
  const { log, path, content } = await rewritten((text) => text.replace('"format":1', '"format":2'));
  const before = await content();
  const message = `${path} has format 2, and this version reads 1. Update this program, or remove the file to start afresh.`;
  for (const call of [() => log.read(), () => log.append("d"), () => log.clear()]) {
    await expect(call()).rejects.toMatchObject({ code: "newer-format", message });
  }
  expect(await content()).toBe(before);
});

test.each([
  ["emptied", () => "", 1],
  ["cut", (text) => text.slice(0, -4), 1],
  ["saved with a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`, 0],
])("onDamage hears of a file that lost records, until a write repairs it: %s", async (_, edit, times) => {
  const files = memoryFiles();
  const damaged = [];
  const log = createStore({ files, root: "/state", onDamage: (path) => damaged.push(path) })
    .user()
    .log("log");
  await log.append("a");
  const path = `/state/user/${(await files.list("/state/user"))[0]}`;
  await files.write(path, edit(await files.read(path)));
  await log.append("b");
  await log.read();
  expect(damaged).toEqual(Array(times).fill(path));
});
