import { buildInput, simulate } from "@reflexkit/hook-sdk/testing";
import { expect, test } from "vitest";
import { guard, hostFor, judge, rule } from "../support.ts";
import { PASSWORD, projectWithEnv } from "./support.ts";

const project = (options = {}) => projectWithEnv({ git: false, ...options });

test("a refused read of an env file lists its names, and which are empty", async () => {
  const { decision, model } = await judge(project(), "cat .env");
  expect(decision).toBe("deny");
  expect(model).toContain(".env sets PORT, DB_PASSWORD, SENTRY_DSN (empty).");
  expect(model).not.toMatch(new RegExp(`${PASSWORD}|3000`));
});

test("each env file that a call reads is listed", async () => {
  const { model } = await judge(project({ files: { "api/.env.local": "A=1" } }), "cat .env api/.env.local");
  expect(model).toContain(".env sets PORT");
  expect(model).toContain("api/.env.local sets A.");
});

test("a file that a rule of the user's closes gives away no names", async () => {
  const settings = { rules: [rule("closed", { on: "read", path: ".env" })] };
  expect((await judge(project({ settings }), "cat .env")).model).not.toContain("DB_PASSWORD");
});

test.each([
  ["Look at @.env", "secrets/env-file"],
  ["@./.env#L1-2, please", "secrets/env-file"],
  ["Is @~/.netrc right?", "secrets/credentials"],
  ['Read @"hr/pay roll.csv" now', "payroll"],
  ["Read @notes.md and mail me@.env", undefined],
  ["Create @.env.local", undefined],
  ["Never read `@.env`", undefined],
])("the prompt %j is refused by %s", async (prompt, name) => {
  const files = { "notes.md": "", "hr/pay roll.csv": "a", "../.netrc": "machine a" };
  const sandbox = project({ files, settings: { rules: [rule("payroll", { on: "read", path: "hr" })] } });
  const input = buildInput("UserPromptSubmit", { prompt, cwd: sandbox.cwd });
  const { decision, user } = await simulate(guard, input, hostFor(sandbox));
  expect([decision, /The rule (\S+) keeps/.exec(user)?.[1]]).toEqual([name && "deny", name]);
});

test("a background command's notice with a secret is refused, but the user may type one", async () => {
  const sandbox = project();
  const send = (prompt) =>
    simulate(guard, buildInput("UserPromptSubmit", { prompt, cwd: sandbox.cwd }), hostFor(sandbox));
  const { decision, user } = await send(`<task-notification><event>${PASSWORD}</event></task-notification>`);
  expect([decision, user]).toEqual(["deny", expect.stringContaining("(DB_PASSWORD)")]);
  expect((await send(`Use ${PASSWORD} for me@example.test`)).decision).toBeUndefined();
});
