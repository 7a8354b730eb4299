import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createStore, type Files, memoryFiles } from "../../src/index.ts";

export const DAY = 24 * 60 * 60 * 1000;

export const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "state 'é\" 日本-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Files whose every call goes through `around(operation, args, call)`. */
export const intercept = (files: Files, around): Files =>
  Object.fromEntries(
    Object.entries(files).map(([operation, call]) => [
      operation,
      async (...args) => around(operation, args, () => call(...args)),
    ]),
  );

/** A store in memory, with its files, a clock to set and the calls that it has made. */
export function setup(options = {}) {
  const clock = { now: 1_000_000 };
  const now = () => clock.now;
  const files = memoryFiles(now);
  const calls = [];
  const watched = intercept(files, (operation, args, call) => {
    calls.push({ operation, args });
    return call();
  });
  const store = createStore({ files: watched, root: "/state", now, ...options });
  /** The paths of the user's files. */
  const paths = async (suffix = "") =>
    (await files.list("/state/user")).filter((name) => name.endsWith(suffix)).map((name) => `/state/user/${name}`);
  return { store, scope: store.user(), files, clock, calls, paths };
}

export const errno = (code) => Object.assign(new Error(`${code}: from the test`), { code });
