import { expect, onTestFinished, test, vi } from "vitest";
import { createStore, memoryFiles, StoreError } from "../src/index.ts";
import { errno, intercept, range, setup } from "./support/helpers.ts";

const openLog = (files, sleep = async () => {}) => createStore({ files, root: "/state", sleep }).user().log("a");

test.each([
  [
    "EROFS",
    "not-permitted",
    "the disk is read-only (EROFS). Make the state folder readable and writable for your user.",
  ],
  [
    "EACCES",
    "not-permitted",
    "permission is denied (EACCES). Make the state folder readable and writable for your user.",
  ],
  ["ENOSPC", "full", "the disk is full (ENOSPC). Free some space on that disk."],
  ["EIO", "io", "EIO: from the test. Check the state folder and its disk."],
])("a write cut short by %s names cause and remedy, loses nothing and leaves nothing", async (name, code, text) => {
  const { files, paths } = setup();
  await openLog(files).append("before");
  const cause = errno(name);
  const failing = intercept(files, async (operation, [path, text], call) => {
    if (operation !== "write") return call();
    await files.write(path, text.slice(0, 20));
    throw cause;
  });
  const log = openLog(failing);
  const error = await log.append("lost").catch((error) => error);
  expect(error).toBeInstanceOf(StoreError);
  expect(error).toMatchObject({ code, cause, message: `Cannot write in /state/user: ${text}` });
  expect(await log.read()).toEqual(["before"]);
  expect(await paths()).toHaveLength(1);
});

test("whichever file call fails, an append that rejects stored nothing and one that resolves stored all", async () => {
  const [old, added] = ["old", "new"].map((word) => range(3).map((index) => `${word} ${index}`.padEnd(33_000)));
  const outcomes = [];
  for (const failAt of range(10)) {
    const files = memoryFiles();
    const open = (files) => createStore({ files, root: "/state" }).user().log("a", { maxRecords: 4 });
    await open(files).append(...old);
    let count = 0;
    const flaky = intercept(files, (_, __, call) => (count++ === failAt ? Promise.reject(errno("EIO")) : call()));
    const [{ status }] = await Promise.allSettled([open(flaky).append(...added)]);
    expect(await open(files).read()).toEqual(status === "fulfilled" ? [old[2], ...added] : old);
    outcomes.push(status);
  }
  expect(outcomes).toEqual([...range(8).map(() => "rejected"), "fulfilled", "fulfilled"]);
});

test("a file that cannot be read is not taken for empty, even when its path looks like an errno", async () => {
  const refuse = (_, [path]) => Promise.reject(new Error(`${path} is refused`));
  const store = createStore({ files: intercept(memoryFiles(), refuse), root: "/home/ENOENT/my ENOENT state" });
  await expect(store.user().claim("key")).rejects.toMatchObject({ code: "io" });
});

test.each([
  [3, { status: "fulfilled" }],
  [Infinity, { status: "rejected", reason: { code: "busy" } }],
])("a file that is busy %d times is tried again, but not for ever", async (times, outcome) => {
  let count = 0;
  const files = intercept(memoryFiles(), (operation, _, call) =>
    operation === "rename" && count++ < times ? Promise.reject(errno("EBUSY")) : call(),
  );
  expect(await Promise.allSettled([openLog(files).append(1)])).toMatchObject([outcome]);
});

test.each([
  [10, 8],
  [5000, 0],
])("a writer killed %d ms ago costs the next one %d short pauses", async (ago, pauses) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const { files, paths } = setup();
  await new Promise((killed) => {
    const dying = intercept(files, (operation, _, call) =>
      operation === "rename" ? new Promise(() => killed()) : call(),
    );
    openLog(dying).append("never");
  });
  vi.setSystemTime(Date.now() + ago);
  const sleep = vi.fn(async () => {});
  await openLog(files, sleep).append("next");
  expect(sleep).toHaveBeenCalledTimes(pauses);
  expect(await openLog(files).read()).toEqual(["next"]);
  expect(await paths(".draft")).toEqual([]);
});

test("a listing that fails as missing is not taken for one without rivals", async () => {
  const operations = [];
  const files = intercept(memoryFiles(), (operation, _, call) =>
    operations.push(operation) === 3 ? Promise.reject(errno("ENOENT")) : call(),
  );
  await openLog(files).append(1);
  expect(operations.join(" ")).toBe("read write list read write remove list read rename");
});
