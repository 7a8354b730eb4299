import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import contextAtStart from "../examples/context-at-start.ts";
import formatOnEdit from "../examples/format-on-edit.ts";
import notifyWhenIdle from "../examples/notify-when-idle.ts";
import protectBranch from "../examples/protect-branch.ts";
import testsBeforeStop from "../examples/tests-before-stop.ts";
import { buildInput, buildToolInput, simulate } from "../src/testing/index.ts";
import { project } from "./support/project.ts";

test("format on edit hands the changed file to Prettier, and tells the user when that fails", async () => {
  const { cwd, read, write } = project();
  const input = buildToolInput("PostToolUse", "Write", { file_path: join(cwd, "it's.ts") }, { cwd });
  expect((await simulate(formatOnEdit, input)).user).toMatch(/^The PostToolUse hook "format" failed: .*ENOENT/);
  write({ "node_modules/.bin/prettier": '#!/bin/sh\necho "$1" > "$3"' });
  chmodSync(join(cwd, "node_modules/.bin/prettier"), 0o755);
  expect((await simulate(formatOnEdit, input)).output).toEqual({});
  expect(read("it's.ts")).toBe("--write\n");
});

test("protect a branch refuses edits on main only", async () => {
  const { cwd, git } = project({}, { git: true });
  const edit = () => simulate(protectBranch, buildToolInput("PreToolUse", "Edit", {}, { cwd }));
  expect(await edit()).toMatchObject({ decision: "deny", model: "main is protected. First run: git switch -c <name>" });
  git("switch", "-c", "feature");
  expect((await edit()).output).toEqual({});
});

test("context at start lists the stash, but not for a resumed session", async () => {
  const { cwd, git, write } = project({ "a.txt": "" }, { git: true });
  const start = async (source) => (await simulate(contextAtStart, buildInput("SessionStart", { cwd, source }))).model;
  expect(await start("startup")).toBe("");
  write({ "a.txt": "draft" });
  git("stash", "push", "-m", "half a parser");
  expect(await start("startup")).toBe("Unfinished work in git stash:\nstash@{0}: On main: half a parser");
  expect(await start("resume")).toBe("");
});

test("tests before Stop sends Claude back once, then tells the user", async () => {
  const { cwd, write } = project({ "package.json": '{ "scripts": { "test": "echo 2 failed; test -e fixed" } }' });
  const stop = (stop_hook_active) => simulate(testsBeforeStop, buildInput("Stop", { cwd, stop_hook_active }));
  expect(await stop(false)).toMatchObject({ decision: "keepGoing", model: expect.stringContaining("2 failed") });
  expect(await stop(true)).toMatchObject({ decision: undefined, user: "The tests still fail." });
  write({ fixed: "" });
  expect((await stop(false)).output).toEqual({});
});

test("notify when idle names the project, and ignores other notifications", async () => {
  const seen = async (notification_type) =>
    (await simulate(notifyWhenIdle, buildInput("Notification", { notification_type, message: "Waiting" }))).user;
  expect(await seen("idle_prompt")).toBe("app: Waiting");
  expect(await seen("auth_success")).toBe("");
});
