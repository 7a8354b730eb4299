import { expect, test } from "vitest";
import { fail, numbered, project } from "../support/project.ts";

async function twoSessions(options) {
  const p = project({ "a.ts": numbered(9) }, options);
  await p.start("one");
  await p.start("two");
  return p;
}

test("another session's tool edits are left out, also from a file that both changed", async () => {
  const p = await twoSessions();
  await p.edit("a.ts", numbered(9, { 2: "ours" }), "one");
  await p.edit("a.ts", numbered(9, { 2: "ours", 8: "theirs" }), "two");
  await p.edit("b.ts", "theirs\n", "two");
  await p.stop("one");
  expect(p.sent()).toEqual({ "a.ts": ["-line 2", "+ours"] });
});

test("each session's lines in a shared file are reviewed", async () => {
  const p = await twoSessions();
  await p.edit("a.ts", numbered(9, { 2: "first" }), "one");
  await p.edit("a.ts", numbered(9, { 2: "first", 8: "second" }), "two");
  await p.stop("one");
  await p.stop("two");
  expect(p.sent()).toEqual({ "a.ts": ["-line 2", "+first", "-line 8", "+second"] });
});

test("another session's FAIL does not block this one", async () => {
  const p = await twoSessions();
  p.write("a.ts", "theirs\n");
  p.replies.push(fail());
  expect((await p.stop("two")).hold).toBe(true);
  expect((await p.stop("one")).hold).toBe(false);
  expect(p.prompts).toHaveLength(1);
});

test("a shell change belongs to the session whose command names the file, and otherwise to the first to stop", async () => {
  const commands = { one: ["echo ours > b.ts", "make"], two: ["echo theirs > c.ts"] };
  const p = await twoSessions({ commandsOf: async (session) => commands[session] });
  p.sh("echo ours > b.ts; echo theirs > c.ts; echo made > d.ts");
  await p.stop("one");
  expect(Object.keys(p.sent())).toEqual(["b.ts", "d.ts"]);
  await p.stop("two");
  expect(p.sent()).toEqual({ "b.ts": ["+ours"], "c.ts": ["+theirs"], "d.ts": ["+made"] });
});

test("a session that ran no command made no shell change", async () => {
  const p = await twoSessions({ commandsOf: async (session) => (session === "two" ? ["make"] : []) });
  p.write("d.ts", "made\n");
  await p.stop("one");
  expect(p.prompts).toEqual([]);
});

test("a new worktree in which another session runs is left out", async () => {
  const p = project();
  await p.start("one");
  p.sh("git worktree add -q ../wt");
  await p
    .gate({ project: p.path("../wt") })
    .session("two")
    .startTurn({ byPerson: true });
  p.write("../wt/a.ts", "theirs\n");
  await p.stop("one");
  expect(p.prompts).toEqual([]);
});
