import { readdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { createGuard } from "@reflexkit/guard";
import { buildToolInput, runClaude, simulate } from "@reflexkit/hook-sdk/testing";
import { openProject } from "@reflexkit/project";
import { expect, test } from "vitest";
import { hostFor, read } from "../../plugin/test/support/guard.ts";
import { bash, createProject, dataFolder, modes, plugins, reflexkit, write } from "../../plugin/test/support/plugin.ts";
import { AT_STOP, reviewed } from "../../plugin/test/support/review.ts";

const guard = createGuard({ open: openProject, node: () => import("@reflexkit/guard/node") });

/** Has the guard judge a command, which does not run. */
async function judge(sandbox, command, env = {}) {
  const host = hostFor(sandbox);
  const input = buildToolInput("PreToolUse", "Bash", { command }, { cwd: sandbox.cwd });
  return simulate(guard, input, { ...host, env: { ...host.env, ...env } });
}

async function lose(sandbox, name, env = {}) {
  await judge(sandbox, `rm -r ${name}`, env);
  rmSync(join(sandbox.cwd, name), { recursive: true });
}

const undo = (sandbox, ...words) => reflexkit(sandbox, ["undo", ...words]);
const listed = async (sandbox) => JSON.parse((await undo(sandbox, "--list", "--json")).stdout).copies;

test.each(modes)("in %s mode, Claude's deletes run, ask or are saved by what they would lose", async (mode) => {
  const sandbox = createProject({ files: { "docs/guide.md": "Guide" } });
  sandbox.write({ "plan.md": "Plan", "draft.md": "Draft", "notes/a.md": "Notes" });
  const script = [
    bash("rm -r docs"),
    write(sandbox, "scratch/a.txt", "A"),
    bash("touch scratch/b.txt"),
    bash("rm -r scratch"),
    bash("rm -r notes"),
    read(join(sandbox.cwd, "draft.md")),
    write(sandbox, "draft.md", "Replaced"),
    bash("rm plan.md"),
    bash(`cat ${dataFolder(sandbox)}/state/copies/*/copy.json`),
  ];
  const { results, shown } = await runClaude({ sandbox, mode, plugins, script, env: { CODEX_REFLECTOR_ENABLED: "0" } });

  const stoppedBy = results.map(({ isError, text }) => (isError ? /\[(files\/[\w-]+)\]/.exec(text)?.[1] : "ran"));
  expect(stoppedBy).toEqual([...Array(4).fill("ran"), "files/unsaved-work", "ran", "ran", "ran", "files/saved-copies"]);
  expect(results[4].text).toContain("Would be lost: the untracked file notes/a.md.");
  expect(shown.match(/(?<=reflex: Saved the untracked file )\S+/g)).toEqual(["draft.md", "plan.md"]);
  expect(readdirSync(sandbox.cwd)).toEqual([".git", "draft.md", "notes"]);

  expect((await undo(sandbox)).stdout).toMatch(
    /^Undid rm plan\.md \(.+\)\n {2}restored {2}plan\.md\nTo take this back/,
  );
  await undo(sandbox, "draft.md");
  expect([sandbox.read("plan.md"), sandbox.read("draft.md")]).toEqual(["Plan", "Draft"]);
});

test("the list names each copy, and one copy or one path can be chosen", async () => {
  const sandbox = createProject();
  expect(await undo(sandbox)).toMatchObject({
    exitCode: 1,
    stdout: "Nothing to restore: this project has no saved copy.",
  });
  sandbox.write({ "one/a.md": "A", "one/b.md": "B", "two/c.md": "C", "three/d.md": "D" });
  await lose(sandbox, "one");
  // As in a program of its own, which has no plugin folder.
  await lose(sandbox, "two", { CLAUDE_PLUGIN_DATA: "" });
  await judge(sandbox, "rm -r three");

  const [three, two, one] = await listed(sandbox);
  expect((await undo(sandbox, "--list")).stdout.replace(/\d{4}-[\d :-]{11}/g, "TIME").split("\n")).toEqual([
    `${three.id}  TIME  not lost  three/d.md           rm -r three`,
    `${two.id}  TIME  lost      two/c.md             rm -r two`,
    `${one.id}  TIME  lost      one/a.md and 1 more  rm -r one`,
  ]);
  expect((await undo(sandbox, "--list", one.id)).stdout).toMatch(/rm -r one\n {2}one\/a\.md\n {2}one\/b\.md$/);

  await undo(sandbox, "one/b.md");
  expect(readdirSync(join(sandbox.cwd, "one"))).toEqual(["b.md"]);
  const { undo: takeBack } = JSON.parse((await undo(sandbox, two.id, "--json")).stdout);
  expect(sandbox.read("two/c.md")).toBe("C");
  expect((await undo(sandbox, takeBack)).stdout).toContain("removed  two/c.md");
  expect(sandbox.exists("two")).toBe(false);
  expect(await undo(sandbox, "nope")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('path "nope"') });
});

test("explain says what the hook would, and saves nothing", async () => {
  const sandbox = createProject({ files: { "docs/guide.md": "Guide" } });
  sandbox.write({ "notes/a.md": "Notes" });
  expect((await reflexkit(sandbox, ["explain", "git restore docs; rm -r docs"])).exitCode).toBe(0);
  const { stdout } = await reflexkit(sandbox, ["explain", "rm -r notes"]);
  expect(stdout).toMatch(/files\/unsaved-work/);
  expect(stdout).toContain("Would be lost: the untracked file notes/a.md.");
  expect(await listed(sandbox)).toEqual([]);
});

test("the user's settings cap the copies by size and age, and a project's do not", async () => {
  const sandbox = createProject({ settings: { undo: { maxMegabytes: 0 } } });
  const limit = (undo) => sandbox.write({ "../.config/reflexkit/reflex.json": JSON.stringify({ undo }) });
  limit({ maxMegabytes: 1 });
  const sizes = { a: 250, b: 250, c: 250, d: 250, e: 250, large: 300 };
  sandbox.write(Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, "x".repeat(size * 1000)])));
  expect((await judge(sandbox, "ls")).user).toContain(`"undo" has no effect in a project's file`);

  for (const name of "abcde") await lose(sandbox, name);
  expect((await judge(sandbox, "rm large")).user).toContain("files/cannot-save");
  expect((await listed(sandbox)).map(({ command }) => command)).toEqual(["rm -r e", "rm -r d", "rm -r c"]);

  limit({ maxDays: 1 });
  sandbox.write({ "../later.cjs": "const { now } = Date; Date.now = () => now() + 25 * 3_600_000;" });
  const env = { NODE_OPTIONS: `--require=${sandbox.home}/later.cjs` };
  expect((await reflexkit(sandbox, ["undo", "--list"], { env })).stdout).toBe("This project has no saved copy.");
});

test.each([
  ["a subfolder of a project without git", false, () => {}],
  ["a repository inside the project", true, (sandbox) => sandbox.git("init", "-q", "inner")],
])("undo works from %s, shows an odd name as text, and can run twice at once", async (_, git, prepare) => {
  const sandbox = createProject({ git });
  sandbox.write({ "inner/old/-a\n\x1b[2Jb": "A", "inner/stays.md": "B" });
  prepare(sandbox);
  await lose(sandbox, "inner/old");
  const inner = { ...sandbox, cwd: join(sandbox.cwd, "inner") };
  const shown = (await Promise.all([undo(inner), undo(inner)])).map(({ stdout }) => stdout).join();
  expect(shown).toMatch(/^ {2}restored {2}.*old\/-a.+2Jb$/m);
  expect(shown).not.toContain("\x1b");
  expect(sandbox.read("inner/old/-a\n\x1b[2Jb")).toBe("A");
});

test("no reviewer gets a copy, even in a project that contains the copies and with the rules off", async () => {
  const { sandbox, codex, run, sent } = await reviewed({ git: false, limits: { ...AT_STOP, maxRounds: 1 } });
  const home = { ...sandbox, cwd: sandbox.home };
  sandbox.write({ "../plan.md": "Plan", "../.reflex/reflex.json": '{ "disable": ["files"] }' });
  const store = join(dataFolder(sandbox), "state/copies");
  const manifest = () =>
    join(
      store,
      readdirSync(store).find((name) => /^\d/.test(name)),
      "copy.json",
    );
  codex.script = ({ index }) =>
    [
      { tool: { name: "read", arguments: { path: relative(home.cwd, manifest()) } } },
      { tool: { name: "search", arguments: { text: "modifiedAt" } } },
    ][index] ?? JSON.stringify({ verdict: "PASS", summary: "Fine.", findings: [] });
  await run([bash("rm plan.md"), write(home, "total.js", "export const total = 1;\n"), "Done."], { sandbox: home });

  expect(sent()).toContain("export const total = 1;");
  expect(codex.requests[2].toolOutputs).toEqual([
    expect.stringContaining("Not available"),
    expect.stringContaining("No line contains"),
  ]);
  expect(sent()).not.toContain(JSON.parse(sandbox.read(manifest())).key);
});
