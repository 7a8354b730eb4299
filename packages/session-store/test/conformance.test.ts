import * as fs from "node:fs/promises";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { createMemoryStore, createStore, memoryFiles } from "../src/index.ts";
import { nodeFiles } from "../src/node.ts";
import { conformance } from "../src/testing.ts";
import { intercept, tempFolder } from "./support/helpers.ts";

/** Files in the manner of Claude Code's: really asynchronous, and with the errno only in the message. */
const hostFiles = intercept(
  {
    read: (path) => fs.readFile(path, "utf8"),
    write: (path, text) => fs.mkdir(dirname(path), { recursive: true }).then(() => fs.writeFile(path, text)),
    rename: fs.rename,
    remove: async (path) => ((await fs.lstat(path)).isDirectory() ? fs.rmdir(path) : fs.unlink(path)),
    list: fs.readdir,
    modified: async (path) => (await fs.stat(path)).mtimeMs,
  },
  (operation, [path], call) =>
    call().catch(({ code }) => Promise.reject(new Error(`fs.${operation} ${path} failed: ${code}`))),
);

describe.each([
  ["in memory", () => [memoryFiles()]],
  ["on Node's files", () => [nodeFiles]],
  ["on a host's files", () => [hostFiles]],
  ["on both at once", () => [nodeFiles, hostFiles]],
])("%s", (_, makeFiles) => {
  test.each(Object.entries(conformance))("%s", async (_, check) => {
    const [kinds, root] = [makeFiles(), tempFolder()];
    let opened = 0;
    await check((options) => createStore({ ...options, root, files: kinds[opened++ % kinds.length] }));
  });
});

test("the suite fails stores that do not share their state", async () => {
  await expect(conformance["one of several concurrent claims succeeds"](createMemoryStore)).rejects.toThrow(
    "Expected [true], but found [true,true,true,true,true,true,true,true]",
  );
});
