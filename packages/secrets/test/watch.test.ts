import { afterEach, expect, test, vi } from "vitest";
import { maskOutput, SecretsWatcher } from "../src/index.ts";
import { noise } from "./samples.ts";

afterEach(() => vi.useRealTimers());

/** A watcher over files in memory. A file that is `null` is a pipe. */
function watch(tree, places = {}) {
  const calls = [];
  const below = (path) => Object.keys(tree).filter((file) => file.startsWith(`${path}/`));
  const answers = {
    read: (path) => tree[path] ?? expect.unreachable(`${path} would block`),
    list: (path) =>
      below(path).length > 0
        ? [...new Set(below(path).map((file) => file.slice(path.length + 1).split("/")[0]))]
        : undefined,
    stat(path) {
      if (path in tree) return { kind: tree[path] === null ? "other" : "file", size: tree[path]?.length, mtimeMs: 0 };
      return answers.list(path) && { kind: "dir", size: answers.list(path).length, mtimeMs: 0 };
    },
  };
  const logged = (name) => async (path) => {
    calls.push(`${name} ${path}`);
    return answers[name](path);
  };
  const files = { read: logged("read"), list: logged("list"), stat: logged("stat") };
  const watcher = new SecretsWatcher({ files, roots: ["/app"], ...places });
  const knows = async (text, paths = []) => maskOutput(text, { known: await watcher.update(paths) }).secrets.length > 0;
  return { knows, calls };
}

const [first, second] = [noise(20), noise(21)];

test.each([
  ["/app/.env", true],
  ["/app/services/Billing.Api/config/.env.local", true],
  ["/app/secrets/db_password", true],
  ["/home/dev/.aws/credentials", true],
  ["/app/.env.example", false],
  ["/app/settings.ini", false],
  ["/app/node_modules/a/.env", false],
  ["/app/test/fixtures/.env", false],
])("whether %s is learned: %s", async (path, isLearned) => {
  const { knows } = watch({ "/app/a.ts": "", [path]: `TOKEN=${first}` }, { home: "/home/dev" });
  expect(await knows(first)).toBe(isLearned);
});

test("a later update only looks at times and sizes", async () => {
  const { knows, calls } = watch({ "/app/.env": `TOKEN=${first}`, "/app/src/a.ts": "" }, { home: "/home/dev" });
  await knows("");
  calls.length = 0;
  await knows("");
  expect(calls.sort()).toEqual(["stat /app", "stat /app/.env", "stat /app/src"]);
});

test("a changed or new file is learned, and an old value stays known", async () => {
  const tree = { "/app/.env": `TOKEN=${first}` };
  const { knows } = watch(tree);
  await knows("");
  Object.assign(tree, { "/app/.env": `TOKEN=${second}`, "/app/new/deep/.env": `TOKEN=${noise(22)}` });
  expect([await knows(first), await knows(second), await knows(noise(22))]).toEqual([true, true, true]);
});

test("in a large project, a new file is learned when its folder is in use, or within a minute", async () => {
  vi.useFakeTimers();
  const tree = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`/app/p${index}/a.ts`, ""]));
  const { knows } = watch(tree);
  await knows("");
  Object.assign(tree, { "/app/p58/.env": `TOKEN=${first}`, "/app/p59/.env": `TOKEN=${second}` });
  expect([await knows(first, ["/app/p58"]), await knows(second)]).toEqual([true, false]);
  vi.advanceTimersByTime(61_000);
  expect(await knows(second)).toBe(true);
});

test("a pipe is never read", async () => {
  const { knows, calls } = watch({ "/app/.env": null });
  await knows("");
  expect(calls).not.toContain("read /app/.env");
});

test("a session in the home folder does not search all of it", async () => {
  const { knows, calls } = watch({ "/app/.env": `TOKEN=${first}`, "/app/Documents/a.txt": "" }, { home: "/app" });
  expect(await knows(first)).toBe(true);
  expect(calls).not.toContain("list /app/Documents");
});
