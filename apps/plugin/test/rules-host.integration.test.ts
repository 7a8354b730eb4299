import { readFileSync } from "node:fs";
import { createSandbox, runClaude, type Session, startClaude } from "@reflexkit/hook-sdk/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { agent, read, rule } from "./support/guard.ts";
import { bash, createProject, modes, pluginDir, plugins, reflexkit } from "./support/plugin.ts";
import { AT_STOP, mcpServers, reviewed, think } from "./support/review.ts";

const rules = [
  rule("tested", { command: "git commit", requires: { command: "npm test" } }),
  rule("schema", { on: "stop", when: { changed: "config" }, requires: { command: "schema.sh", since: "config" } }),
  rule("documented", { on: "stop", when: { changed: "api" }, requires: { changed: "docs" } }),
  rule("not-on-main", { on: "write", path: "main.txt", when: { branch: "main" } }),
  rule("no-push", { command: "git push", args: "main", unless: { prompt: "(?i)please push" } }),
  rule("guide", { on: "prompt", content: "migration", once: true, action: "proceed" }),
  rule("refused", { on: "prompt", content: "forbidden" }),
  rule("no-notes", { on: "write", path: "*.txt", exists: false, content: "note" }),
  rule("keep-tests", { on: "write", removed: "it\\(" }),
  rule("no-todo", { on: "write", content: "TODO" }),
  rule("prefix", { env: "HUSKY=0" }),
  rule("folder", { command: "touch", cwd: "config" }),
  rule("pipe", { command: "echo", pipedTo: "sh" }),
  rule("generated", { on: "write", path: "*.gen", contains: "DO NOT EDIT" }),
  rule("short", { on: "write", path: "*.long", longerThan: 2 }),
  rule("installed", { command: "uname", unless: { present: "node_modules" } }),
  rule("no-debug", { command: "whoami", when: { changed: { path: "*.js", content: "debugger" } } }),
  rule("red-first", { on: "write", path: "fix.js", requires: { command: "red.sh", fails: true, anytime: true } }),
  rule("parameter", { on: "tool", pattern: "mcp__.*", parameters: { thought: "secret*" } }),
];
const files = {
  ".reflex/reflex.json": JSON.stringify({ rules, except: { "secrets/env-file": { path: ".env.development" } } }),
  ".env.development": "PORT=3000",
  "package.json": JSON.stringify({ scripts: { test: "sh test.sh" } }),
  // Like a formatter, it writes a file each time.
  "test.sh": "echo run >> runs.log",
  "schema.sh": "cat config/a > schema.out",
  "config/a": "1",
  "red.sh": "exit 1",
  "a.gen": "// DO NOT EDIT",
  "suite/b.test.js": "it(1)",
  "a.test.js": "// TODO\nit(1)\nit(2)\n",
};

const write = (file_path, content = "x") => ({ tool: "Write", input: { file_path, content } });
const edit = (old_string, new_string) => ({ tool: "Edit", input: { file_path: "a.test.js", old_string, new_string } });
const commit = "git commit -q --allow-empty -m x";
const ruleIn = (text: string) => rules.find(({ name }) => text.includes(`[${name}]`))?.name;

describe.each(modes)("in the %s mode", (mode) => {
  const sandbox = createSandbox(files);
  let steps = [];
  let session: Session;
  const start = (options = {}) =>
    startClaude({
      sandbox,
      mode,
      plugins,
      mcpServers,
      script: ({ from }) => (from === "summariser" ? "A summary." : (steps.shift() ?? "Done.")),
      allow: ["Bash", "Read", "Edit(./**)", "Agent", "mcp__sequential-thinking"],
      env: { CODEX_REFLECTOR_ENABLED: "0" },
      ...options,
    });
  const turn = (script, prompt = "Go.") => {
    steps = script;
    return session.send(prompt);
  };
  /** For each call, the rule that stopped it, or "ran". */
  const outcomes = async (script, prompt?) =>
    (await turn(script, prompt)).results.map(({ text }) => ruleIn(text) ?? "ran");

  beforeAll(async () => {
    session = await start();
  });
  afterAll(async () => {
    await session.close();
    sandbox.remove();
  });

  test("a commit needs tests that are known to have passed since the last change", async () => {
    const { results } = await turn([
      bash(commit),
      bash(`npm test; ${commit}`),
      bash("npm test | tail"),
      bash(commit),
      bash(`npm test && ${commit}`),
      bash(commit),
      bash("sed -i s/1/2/ a.test.js"),
      bash(commit),
    ]);
    expect(
      results.map(({ isError, text }) => (isError ? /Heed tested\. (.*?\.)( |\n)/.exec(text)?.[1] : "ran")),
    ).toEqual([
      "`npm test` has not run in this session.",
      "This call would go on even if `npm test` failed.",
      "ran",
      "`npm test` last ran in a way that hides a failure.",
      "ran",
      "ran",
      "ran",
      "`npm test` last passed before a.test.js changed.",
    ]);
    expect((await reflexkit(sandbox, ["explain", commit])).stdout).toContain("last passed before a.test.js changed");
  });

  test("a subagent's change counts, and so does the user's", async () => {
    await turn([bash("npm test"), agent(), bash("touch by-subagent"), "Helped."]);
    expect((await turn([bash(commit), bash("npm test")])).told.join()).toContain("before by-subagent changed");
    sandbox.write({ "by-user": "" });
    expect((await turn([bash(commit)])).told.join()).toContain("before by-user changed");
  });

  test("a background run counts once it has ended well", async () => {
    sandbox.write({ "test.sh": "while [ ! -e ../finish ]; do sleep 0.05; done" });
    const background = { tool: "Bash", input: { command: "npm test", run_in_background: true } };
    expect((await turn([write("b.js"), background, bash(commit)])).told.join()).toContain("has not been seen to end");
    steps = [bash(commit)];
    sandbox.write({ "../finish": "" });
    expect((await session.nextTurn()).results).toMatchObject([{ isError: false }]);
  });

  test("history survives compaction and resuming, and once is armed again by compaction alone", async () => {
    const hearsGuide = async () => (await turn([], "Add a migration.")).told.join().includes("[guide] Heed guide.");
    expect([await hearsGuide(), await hearsGuide()]).toEqual([true, false]);
    await session.send("/compact");
    expect(await hearsGuide()).toBe(true);
    session = await start({ resume: (await session.close()).sessionId });
    expect(await hearsGuide()).toBe(false);
    expect(await outcomes([bash(commit)])).toEqual(["ran"]);
  });

  test("a prompt can be refused", async () => {
    const { requests, shown } = await turn([], "Do the forbidden thing.");
    expect([requests, shown]).toEqual([[], expect.stringContaining("[refused] Heed refused.")]);
  });

  test("rules see the branch, the request, and the parts of a call", async () => {
    const cases = [
      [bash("git push"), "no-push"],
      [write("main.txt"), "not-on-main"],
      [write("notes.txt", "A note"), "no-notes"],
      [read("a.test.js"), "ran"],
      [edit("// TODO\nit(2)\n", "// TODO\nit(3)\n"), "ran"],
      [edit("it(3)\n", ""), "keep-tests"],
      [edit("it(3)", "it(3) // TODO"), "no-todo"],
      [bash("HUSKY=0 touch marker"), "prefix"],
      [bash("(cd config && touch marker)"), "folder"],
      [bash("echo touch marker | sh"), "pipe"],
      [bash("rm -r suite"), "keep-tests"],
      [bash("echo x >> a.gen"), "generated"],
      [write("a.long", "a\nb\nc"), "short"],
      [bash("uname"), "installed"],
      [bash("whoami"), "ran"],
      [write("debug.js", "debugger"), "ran"],
      [bash("whoami"), "no-debug"],
      [write("fix.js"), "red-first"],
      [bash("sh red.sh"), "ran"],
      [write("fix.js"), "ran"],
      [think("secret plan"), "parameter"],
    ];
    expect(await outcomes(cases.map(([call]) => call))).toEqual(cases.map(([, outcome]) => outcome));
    // The repository has no remote.
    const steps = [bash("git push"), bash("git switch -qc fix"), write("main.txt")];
    expect(await outcomes(steps, "Please push.")).toEqual(["ran", "ran", "ran"]);
  });

  test("a stop rule keeps Claude working until it is met", async () => {
    const { told, shown } = await turn([bash("echo 2 > config/a"), "Done.", bash("sh schema.sh"), write("other")]);
    expect(told.map(ruleIn)).toEqual([undefined, undefined, "schema", undefined, undefined]);
    expect([sandbox.read("schema.out"), shown]).toEqual(["2\n", expect.not.stringContaining("unmet")]);
  });

  test("after three rounds the user is told what is unmet, and a turn without changes is left alone", async () => {
    const { told, shown } = await turn([write("api/a.js")]);
    expect(told.filter(ruleIn)).toHaveLength(3);
    expect(shown).toMatch(/rules unmet\..*\[documented\] Heed documented\. Nothing that matches `docs`/s);
    expect((await turn([bash("npm test")])).told.filter(ruleIn)).toEqual([]);
  });

  test("the last good rules and exceptions stay in force over a merge conflict", async () => {
    const good = sandbox.read(".reflex/reflex.json");
    sandbox.write({ ".reflex/reflex.json": `<<<<<<< ours\n${good}\n=======\n{}\n>>>>>>> theirs\n` });
    const { results, shown } = await turn([bash("HUSKY=0 touch marker"), bash("cat .env.development")]);
    sandbox.write({ ".reflex/reflex.json": good });
    expect(results.map(({ text }) => ruleIn(text) ?? text)).toEqual(["prefix", "PORT=3000"]);
    expect(shown).toContain(
      "It has a merge conflict. Resolve it. Until then, the last good version of this file stays",
    );
  });

  test("replay follows the session in order", async () => {
    const { rules, blockedStops } = JSON.parse((await reflexkit(sandbox, ["replay", "--json"])).stdout);
    const count = (name) => rules.find(({ rule }) => rule === name)?.matches;
    expect([count("no-push"), count("schema"), count("documented"), blockedStops]).toEqual([1, undefined, 1, 1]);
    expect(count("guide")).toBe(2);
    // The commits after the background run has ended are not among these.
    expect(count("tested")).toBe(5);
  });
});

test("the command that reflex-add teaches takes its sample rules, and the host has no warning about it", async () => {
  const sample = /```jsonc\n(.*?)```/s.exec(readFileSync(`${pluginDir}/skills/reflex-add/SKILL.md`, "utf8"))[1];
  const sandbox = createProject({ settings: { disable: ["self/add-rule"] } });
  const script = [{ tool: "Skill", input: { skill: "reflex:reflex-add" } }, bash(`reflexkit rules add '${sample}'`)];
  // A command that the host warns about needs approval even when it is allowed, and here nobody could give that.
  const { results } = await runClaude({
    sandbox,
    plugins,
    script,
    allow: ["Bash(reflexkit *)"],
    env: { CODEX_REFLECTOR_ENABLED: "0" },
  });
  expect(results.map(({ isError }) => isError)).toEqual([false, false]);
  expect(results[1].text).toContain("Added no-skip-hooks, tested, schema");
});

test("stop rules come before review, and share its rounds", async () => {
  const settings = [rule("formatted", { on: "stop", requires: { command: "format.sh" } })];
  const { run, codex } = await reviewed({ settings, files: { "format.sh": "" }, limits: { ...AT_STOP, maxRounds: 2 } });
  let reviewsBeforeFormatting = 0;
  const { told } = await run(function* () {
    yield write("a.js", "BUG(a.js)\n");
    yield "Done.";
    reviewsBeforeFormatting = codex.requests.length;
    yield bash("sh format.sh");
  });
  expect(reviewsBeforeFormatting).toBe(0);
  expect(told.slice(2).map((text) => /Heed formatted|lock of a\.js leaks/.exec(text)?.[0])).toEqual([
    "Heed formatted",
    undefined,
    "lock of a.js leaks",
  ]);
});
