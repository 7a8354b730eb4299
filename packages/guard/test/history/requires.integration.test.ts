import { expect, test } from "vitest";
import { currentSession, unmetRules } from "../../src/index.ts";
import { rule, stateOf } from "../support.ts";
import { createSession } from "./support.ts";

const tested = rule("tested", { command: "git commit", requires: { command: "npm test" } });

async function start(options?) {
  const session = createSession([tested], options);
  await session.prompt();
  return { ...session, commit: async () => (await session.bash("git commit -m x")).model };
}

test.each([{ git: true }, { git: false }])("a pass counts until anyone changes a file: %j", async (options) => {
  const { bash, commit, edit, write } = await start(options);
  expect(await commit()).toContain("`npm test` has not run in this session.\nSee to that first");
  await edit("src/a.ts");
  await bash("npm test");
  expect(await commit()).toBe("");

  await write({ "src/by-user.ts": "1" });
  expect(await commit()).toContain("`npm test` last passed before src/by-user.ts changed.");
  await bash("npm test");
  await bash("node generate.js", { writes: { "src/a.ts": "generated" } });
  expect(await commit()).toContain("last passed before src/a.ts changed.");
});

test("a commit, an ignored file and an undone edit are no change, but a checkout is", async () => {
  const { sandbox, bash, commit, edit, write } = await start({ files: { ".gitignore": "dist" } });
  await edit("src/a.ts", "new");
  await bash("npm test");
  sandbox.git("commit", "-qam", "Change");
  await write({ "dist/a.js": "", "src/a.ts": "other" });
  await write({ "src/a.ts": "new" });
  expect(await commit()).toBe("");
  sandbox.git("checkout", "-q", "HEAD~1");
  expect(await commit()).toContain("src/a.ts changed");
});

test("only a known success counts", async () => {
  const { bash, commit, edit } = await start();
  await bash("npm test", { fails: true });
  expect(await commit()).toContain("failed when it last ran");
  await bash("npm test && grep x a", { response: { returnCodeInterpretation: "No matches found" } });
  expect(await commit()).toContain("last ran in a call that failed");
  await bash("npm test");
  await edit("src/a.ts");
  await bash("npm test | tail");
  expect(await commit()).toContain("hides a failure. Run it by itself or before &&");
});

test("what the command writes itself does not count, and what is written beside or after it does", async () => {
  const { bash, commit, edit } = await start();
  await bash("npm test && git status", { writes: { "src/a.ts": "formatted" } });
  expect(await commit()).toBe("");
  await bash("npm test", { during: () => edit("src/b.ts", "b", { agent_id: "helper" }) });
  expect(await commit()).toContain("src/b.ts changed");
  await bash("npm test && node generate.js", { writes: { "src/c.ts": "c" } });
  expect(await commit()).toContain("src/c.ts changed");
});

test.each([
  [{ command: "npm test", readOnly: true }, "npm test", "src/a.ts changed"],
  [{ command: "npm test", readOnly: true }, "npm run format && npm test", undefined],
  [{ command: "cargo fmt" }, "cargo fmt --all -- --check", "src/a.ts changed"],
  [{ command: "cargo fmt" }, "cargo fmt", undefined],
])("with %j, a save during `%s` gives: %s", async (requires, command, unmet) => {
  const { bash } = createSession([rule("checked", { command: "git commit", requires })]);
  await bash(command, { writes: { "src/a.ts": "saved", "report.xml": "by the run" } });
  expect((await bash("git commit -m x")).model).toEqual(unmet ? expect.stringContaining(unmet) : "");
});

test("a failure can be required", async () => {
  const requires = { command: "npm test", fails: true, since: "test" };
  const { bash, edit } = createSession([rule("red-first", { on: "write", path: "src", requires })]);
  await bash("npm test");
  expect((await edit("src/a.ts")).model).toContain("`npm test` has not been seen to fail.");
  await bash("npm test", { fails: true });
  expect((await edit("src/a.ts")).model).toBe("");
  await edit("test/a.ts");
  expect((await edit("src/a.ts")).model).toContain("last failed before test/a.ts changed.");
});

test("a background run counts when it has ended well, as of its start", async () => {
  const { bash, commit, edit, prompt, write } = await start();
  const launch = (task) => bash("npm test", { response: { backgroundTaskId: task } });
  const end = (task, status) => prompt(`<task-notification><task-id>${task}</task-id><status>${status}</status>`);
  await launch("a");
  expect(await commit()).toContain("has not been seen to end");
  await end("a", "failed");
  expect(await commit()).toContain("failed when it last ran");
  await launch("b");
  await edit("src/new.ts");
  await write({ "src/a.ts": "by the user" });
  await end("b", "completed");
  expect(await commit()).toMatch(/src\/\w+\.ts and 1 more changed/);
  await launch("c");
  await write({ "report.xml": "by the run" });
  await end("c", "completed");
  expect(await commit()).toBe("");
});

test("a run that never ended is not credited to a later call with its id", async () => {
  const { bash, commit } = await start();
  await bash("npm test", { tool_use_id: "call_0", during: () => Promise.reject() }).catch(() => {});
  await bash("npm run build", { tool_use_id: "call_0" });
  expect(await commit()).toContain("has not run");
});

test("a command line is told what is unmet in the latest session", async () => {
  const { sandbox, bash, edit } = await start();
  const unmet = async () =>
    unmetRules(await currentSession((await stateOf(sandbox)).project, () => import("../../src/node.ts")));
  await bash("npm test");
  expect(await unmet()).toEqual([]);
  await edit("src/a.ts");
  expect(await unmet()).toEqual([{ rule: "tested", unmet: ["`npm test` last passed before src/a.ts changed."] }]);
});

test("when git fails, the requirement is unmet and the user hears why", async () => {
  const { bash, write } = await start();
  await bash("npm test");
  await write({ ".git/index": "damaged" });
  const { decision, user } = await bash("git commit -m x");
  expect([decision, user]).toEqual(["deny", expect.stringContaining("could not be compared")]);
});

test("a file that was read and a skill that was loaded count", async () => {
  const requires = [{ read: "docs" }, { tool: "Skill", parameters: { skill: "review" }, since: "src/*.js" }];
  const { sandbox, bash, call, edit } = createSession([rule("ready", { command: "git push", requires })]);
  await call("Skill", { skill: "other" });
  expect((await bash("git push")).model).toContain(
    '`docs` has not been read in this session. `Skill` with {"skill":"review"} has not been called in this session.',
  );
  await call("Read", { file_path: `${sandbox.cwd}/docs/a.md` });
  await call("Skill", { skill: "review" });
  expect((await bash("git push")).model).toBe("");
  await edit("src/a.js");
  expect((await bash("git push")).model).toContain("src/a.js changed");
});
