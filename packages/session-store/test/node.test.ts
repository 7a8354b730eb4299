import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { stateFolder } from "../src/index.ts";
import { openStore } from "../src/node.ts";
import { tempFolder } from "./support/helpers.ts";

afterEach(() => vi.unstubAllEnvs());

test.each([
  [{ CLAUDE_PLUGIN_DATA: "/data/", XDG_STATE_HOME: "/xdg", HOME: "/home/dev" }, "/data/state"],
  [{ CLAUDE_PLUGIN_DATA: "", XDG_STATE_HOME: "/xdg", HOME: "/home/dev" }, "/xdg/reflexkit"],
  [{ CLAUDE_PLUGIN_DATA: "${CLAUDE_PLUGIN_DATA}", XDG_STATE_HOME: "xdg", HOME: "/h" }, "/h/.local/state/reflexkit"],
  [{ LOCALAPPDATA: "C:\\Users\\dev\\AppData\\Local", HOME: "/c/dev" }, "C:\\Users\\dev\\AppData\\Local/reflexkit"],
])("with %o the state is in %s", (env, folder) => {
  expect(stateFolder(env)).toBe(folder);
});

test("with no usable variable the error says which to set", () => {
  expect(() => stateFolder({ HOME: "." })).toThrow(
    "There is no folder for state. Set CLAUDE_PLUGIN_DATA, XDG_STATE_HOME or HOME to an absolute path.",
  );
});

test("openStore uses CLAUDE_PLUGIN_DATA, and without it the user's own state folder", async () => {
  const home = tempFolder();
  vi.stubEnv("HOME", home).stubEnv("XDG_STATE_HOME", undefined).stubEnv("LOCALAPPDATA", undefined);
  for (const data of [join(home, "data"), undefined]) {
    vi.stubEnv("CLAUDE_PLUGIN_DATA", data);
    await openStore({ name: "my-hook" }).user().claim("key");
  }
  expect(fs.readdirSync(join(home, "data/state"))).toEqual(["user"]);
  expect(fs.readdirSync(join(home, ".local/state/my-hook"))).toEqual(["user"]);
});

test("files and folders are private to the user", async () => {
  const parent = tempFolder();
  const session = openStore({ root: join(parent, "state") }).session("s");
  await session.log("log").append("x".repeat(40_000));
  const modes = fs.readdirSync(parent, { recursive: true }).map((path) => fs.statSync(join(parent, path)).mode & 0o777);
  expect(modes.sort()).toEqual([0o600, 0o600, 0o700, 0o700, 0o700]);
});

test("a state folder that is removed while in use is made again", async () => {
  const root = tempFolder();
  const log = openStore({ root }).session("s").log("log");
  await log.append(1);
  fs.rmSync(root, { recursive: true });
  await log.append(2);
  expect(await log.read()).toEqual([2]);
});

test.each([
  ["a file", (root) => fs.writeFileSync(root, ""), "a file stands where a folder belongs (ENOTDIR)"],
  ["a broken link", (root) => fs.symlinkSync("nowhere", root), "its folder cannot be made (ENOENT)"],
  ["a link to itself", (root) => fs.symlinkSync(root, root), "its links form a loop (ELOOP)"],
])("%s in place of the state folder is reported", async (_, obstruct, reason) => {
  const root = join(tempFolder(), "state");
  obstruct(root);
  await expect(openStore({ root }).user().claim("key")).rejects.toMatchObject({
    code: "obstructed",
    message: expect.stringContaining(reason),
  });
});

test.runIf(process.platform === "linux")("a folder that cannot be made under /proc is reported", async () => {
  const store = openStore({ root: "/proc/no-such-folder/state" });
  await expect(store.user().claim("key")).rejects.toMatchObject({ code: "obstructed" });
});

test.each([
  ["a folder", (path) => fs.mkdirSync(path), "it is a folder (EISDIR)"],
  ["a named pipe", (path) => execFileSync("mkfifo", [path]), "it is not a regular file (EFTYPE)"],
  ["a huge file", (path) => fs.writeFileSync(path, Buffer.alloc(5_000_000)), "it is too large (EFBIG)"],
])("%s in place of a state file is reported", async (_, obstruct, reason) => {
  const root = tempFolder();
  const log = openStore({ root }).user().log("log");
  await log.append(1);
  const path = join(root, "user", fs.readdirSync(join(root, "user"))[0]);
  fs.rmSync(path);
  obstruct(path);
  await expect(log.append(2)).rejects.toThrow(
    `Cannot read ${path}: ${reason}. Move away what is at that path or in place of one of its folders.`,
  );
});
