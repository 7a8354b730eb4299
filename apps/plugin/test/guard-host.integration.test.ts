import { join } from "node:path";
import { createSandbox, type Run, runClaude, startClaude } from "@reflexkit/hook-sdk/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { agent, pathWithoutNode, read, rule, stateOf } from "./support/guard.ts";
import { bash, createProject, dataFolder, modes, plugins } from "./support/plugin.ts";
import { mcpServers, think } from "./support/review.ts";

const rules = [
  rule("no-env", { on: "read", pattern: ".*\\.env" }),
  rule("commits", { pattern: ".*git commit.*", action: "pause" }),
  rule("slow", { pattern: "(touch|ls) slow.*", action: "pause" }),
  rule("never", { pattern: "touch never.*" }),
  rule("sure", { pattern: "touch (sure|never-sure).*", action: "ask" }),
  rule("note", { pattern: "touch (?P<what>note-(\\w+))", action: "proceed", message: "Mind \\g<what> and \\2." }),
  rule("grant", { on: "write", pattern: ".*outside", action: "proceed" }),
  rule("spec", { on: "edit", pattern: "docs/spec\\..*" }),
  rule("lines", { pattern: "(?i)ECHO FIRST.*second" }),
  rule("edits", { on: "write", path: "guarded.txt", action: "pause" }),
];
const notebook = { cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 };
const skill = (command: string) => `---\ndescription: A skill\n---\nResult: !\`${command}\`\n`;
const files = {
  ".reflex/reflex.json": `[\n${rules.map((one) => JSON.stringify(one)).join(",\n")}]`,
  "config/prod.env": "KEY=canary",
  "docs/spec.md": "old",
  "docs/spec.ipynb": JSON.stringify(notebook),
  "guarded.txt": "old",
  ".claude/skills/never/SKILL.md": skill("touch never-inline"),
  ".claude/skills/sure/SKILL.md": skill("touch sure-inline"),
  ".claude/skills/slow/SKILL.md": skill("touch slow-inline"),
};

const commit = (description: string) => ({
  tool: "Bash",
  input: { command: "git commit --allow-empty -m Second", description },
});
const edit = (file_path: string, old_string = "old") => ({
  tool: "Edit",
  input: { file_path, old_string, new_string: "new" },
});
const useSkill = (name: string) => ({ tool: "Skill", input: { skill: name } });

/** Each scenario is some messages of the model, and for each call the rule that holds it, or "ran". */
const scenarios: Record<string, { steps: unknown[]; outcomes: string[]; exist?: string[]; absent?: string[] }> = {
  "a call that matches no rule runs": { steps: [bash("touch plain")], outcomes: ["ran"], exist: ["plain"] },
  "reflex's rule on .env rejects a read, by Read or by the shell": {
    steps: [read("config/prod.env"), bash("cat config/prod.env")],
    outcomes: ["no-env", "no-env"],
  },
  "reflex's rule on git commit pauses once, whatever the description, and is then armed again": {
    steps: [commit("Commit"), commit("Commit, reworded"), commit("Commit again")],
    outcomes: ["commits", "ran", "commits"],
  },
  "two identical calls in one message are both held, and one repeat passes": {
    steps: [
      [bash("touch slow-twins"), bash("touch slow-twins")],
      [bash("touch slow-twins"), bash("touch slow-twins")],
    ],
    outcomes: ["slow", "slow", "ran", "slow"],
  },
  "identical calls that run side by side are all held": {
    steps: [[bash("ls slow-twins"), bash("ls slow-twins"), bash("ls slow-twins")], bash("ls slow-twins")],
    outcomes: ["slow", "slow", "slow", "ran"],
  },
  "another call is no repeat, and does not disarm the first": {
    steps: [bash("touch slow-a"), bash("touch slow-b"), bash("touch slow-a")],
    outcomes: ["slow", "slow", "ran"],
    exist: ["slow-a"],
    absent: ["slow-b"],
  },
  "a subagent is guarded, and has pauses of its own": {
    steps: [bash("touch slow-shared"), agent(), bash("touch slow-shared")],
    outcomes: ["slow", "ran", "ran"],
    absent: ["never-agent"],
  },
  "reject holds every time": {
    steps: [bash("touch never"), bash("touch never")],
    outcomes: ["never", "never"],
    absent: ["never"],
  },
  "ask is a refusal where nobody can answer": { steps: [bash("touch sure")], outcomes: ["sure"], absent: ["sure"] },
  "the strictest match wins": { steps: [bash("touch never-sure")], outcomes: ["never"] },
  "proceed lets the call run": { steps: [bash("touch note-gap")], outcomes: ["ran"], exist: ["note-gap"] },
  "proceed grants no permission": {
    steps: [{ tool: "Write", input: { file_path: "../outside", content: "x" } }],
    outcomes: ["refused"],
    absent: ["../outside"],
  },
  "an edit rule covers Edit, Write and NotebookEdit, but not Read": {
    steps: [
      [read("docs/spec.md"), read("docs/spec.ipynb")],
      edit("docs/spec.md"),
      { tool: "Write", input: { file_path: "docs/spec.md", content: "new" } },
      {
        tool: "NotebookEdit",
        input: { notebook_path: "docs/spec.ipynb", new_source: "1", edit_mode: "insert", cell_type: "code" },
      },
    ],
    outcomes: ["ran", "ran", "spec", "spec", "spec"],
  },
  "a call that the host itself refused has not used up its pause": {
    steps: [
      read("guarded.txt"),
      edit("guarded.txt", "older"),
      bash("git checkout -q later"),
      read("guarded.txt"),
      edit("guarded.txt", "older"),
    ],
    outcomes: ["ran", "refused", "ran", "ran", "edits"],
  },
  "Python's flags work, and a dot crosses lines": { steps: [bash("echo first\necho second")], outcomes: ["lines"] },
  "a skill's shell command is rejected, held or paused too": {
    steps: ["never", "sure", "slow", "slow"].map(useSkill),
    outcomes: ["never", "sure", "slow", "ran"],
    exist: ["slow-inline"],
    absent: ["never-inline", "sure-inline"],
  },
  "a built-in rule holds": {
    steps: [{ tool: "Write", input: { file_path: "sub/.reflex/reflex.json", content: "[]" } }],
    outcomes: ["self"],
  },
  "rules follow Claude into a subfolder": {
    steps: [bash("cd docs"), edit("spec.md"), bash("cd ..")],
    outcomes: ["ran", "spec", "ran"],
  },
};

/** The last rule that a refusal names, or its pack. */
const ruleIn = (text: string) => [...text.matchAll(/\[([\w-]+)[\]/]/g)].at(-1)?.[1];
const outcomeOf = ({ text, isError }) => (isError ? (ruleIn(text) ?? "refused") : "ran");
/** A skill loads all the same, with a note in place of its command's output. */
const outcomesOf = ({ results, told }) =>
  told.includes("Launching skill") ? [ruleIn(told) ?? "ran"] : results.map(outcomeOf);

describe.each(modes)("in the %s mode", (mode) => {
  const sandbox = createSandbox(files);
  let run: Run;

  beforeAll(async () => {
    sandbox.git("checkout", "-qb", "later");
    sandbox.write({ "guarded.txt": "older" });
    sandbox.git("commit", "-qam", "Later");
    sandbox.git("checkout", "-q", "main");
    const subagent = [bash("touch never-agent"), bash("touch slow-shared"), bash("touch slow-shared")];
    run = await runClaude({
      sandbox,
      mode,
      plugins,
      script: { main: Object.values(scenarios).flatMap(({ steps }) => steps), subagent },
      allow: ["Bash", "Read", "Edit(./**)", "Skill", "Agent"],
      env: { CODEX_REFLECTOR_ENABLED: "0", ...(mode !== "mods-off" && { PATH: pathWithoutNode(sandbox) }) },
    });
  });
  afterAll(() => sandbox.remove());

  let done = 1;
  for (const [title, { steps, outcomes, exist = [], absent = [] }] of Object.entries(scenarios)) {
    const from = done;
    done += steps.length;
    test(title, () => {
      const requests = run.requests.filter((request) => request.from === "main").slice(from, from + steps.length);
      expect(requests.flatMap(outcomesOf)).toEqual(outcomes);
      expect([...exist, ...absent].filter(sandbox.exists)).toEqual(exist);
    });
  }

  test("the subagent was held on its own account", () => {
    const results = run.requests.filter(({ from }) => from === "subagent").flatMap(({ results }) => results);
    expect(results.map(outcomeOf)).toEqual(["never", "slow", "ran"]);
  });

  test("Claude reads each message with its captures and what to do next, and never the secret", () => {
    const told = run.told.join("\n");
    expect(told).toContain("[note] Mind note-gap and gap.");
    expect(told).toContain("[commits] Heed commits.\nPaused once. If this call is still right, repeat it");
    expect(told).toContain("[never] Heed never.\nDo not try another way");
    expect(told).toContain("Run it with the Bash tool instead.");
    expect(told).not.toContain("canary");
  });

  test("the user is told which rule held a call, where it is and how to change it", () => {
    expect(run.shown).toContain("reflex: Blocked by the rule no-env. To change it, edit .reflex/reflex.json:2.");
    expect(run.shown).toContain("reflex: Paused once by the rule commits. To change it, edit .reflex/reflex.json:3.");
    expect(run.shown).toMatch(
      /by the built-in rule self\/\S+ To allow this, add "except": .* to .reflex\/reflex.json, or list the rule under "disable"/,
    );
    expect(run.shown).not.toContain("rule note");
  });

  test("the log has the calls that matched a rule, and says how the guard ran", async () => {
    const { decisions, path } = await stateOf(sandbox);
    expect(path).toBe(mode === "mods-off" ? "command" : "in-process");
    expect(decisions.slice(0, 5).map(({ tool, call, outcome, rules }) => [tool, call, outcome, rules.at(-1)])).toEqual([
      ["Read", join(sandbox.cwd, "config/prod.env"), "blocked", "no-env"],
      ["Bash", "cat config/prod.env", "blocked", "no-env"],
      ...["paused", "passed", "paused"].map((outcome) => ["Bash", commit("").input.command, outcome, "commits"]),
    ]);
    expect(decisions.filter(({ call }) => call === "touch never")).toHaveLength(2);
  });
});

describe.each(modes)("over a session in the %s mode", (mode) => {
  const env = { CODEX_REFLECTOR_ENABLED: "0" };
  /** Makes the call that the prompt names, once. */
  const obey = ({ told }) => {
    const command = /Run `(.*)`/.exec(told)?.[1];
    return command ? bash(command) : "done";
  };

  test("edits to the rules take effect at the next call, and a broken file is told once and keeps its last good rules", async () => {
    const sandbox = createProject();
    const session = await startClaude({ sandbox, mode, plugins, env, script: obey });
    const attempt = async (command: string) => (await session.send(`Run \`${command}\``)).results.map(outcomeOf)[0];
    const userRules = "../.config/reflexkit/reflex.json";

    expect(await attempt("touch a")).toBe("ran");
    sandbox.write({ ".reflex/reflex.json": JSON.stringify(rule("one", { pattern: "touch a" })) });
    expect(await attempt("touch a")).toBe("one");
    sandbox.write({ ".reflex/reflex.json": JSON.stringify(rule("two", { pattern: "touch a" })) });
    sandbox.write({ [userRules]: JSON.stringify([rule("mine", { pattern: "touch b" })]) });
    expect([await attempt("touch a"), await attempt("touch b")]).toEqual(["two", "mine"]);
    sandbox.write({ ".reflex/reflex.json": '{\n  "rules": [\n    { "name" "x" }\n' });
    expect([await attempt("touch a"), await attempt("touch b")]).toEqual(["two", "mine"]);

    const { shown } = await session.close();
    expect(shown.match(/\.reflex\/reflex\.json:3:\d+/g)).toHaveLength(1);
    expect(shown).toContain("To change it, edit ~/.config/reflexkit/reflex.json:1.");
  });

  test("a pause belongs to its session: it outlives a reload and a resume, but not /clear", async () => {
    const sandbox = createProject({ settings: rules });
    const options = { sandbox, mode, plugins, env, script: obey };
    const session = await startClaude(options);
    const prompt = "Run `touch slow`";
    const first = await session.send(prompt);
    await session.send("/clear");
    const cleared = await session.send(prompt);
    await session.send("/reload-plugins");
    const reloaded = await session.send(prompt);
    await session.close();
    // The other path, which reads the same state.
    const other = mode === "mods-off" ? "personal" : "mods-off";
    const resumed = await runClaude({ ...options, mode: other, prompt, resume: first.sessionId });
    const outcomes = [first, cleared, reloaded, resumed].map(({ results }) => outcomeOf(results.at(-1)));
    expect(outcomes).toEqual(["slow", "slow", "ran", "ran"]);
  });

  test("rules are found from a worktree's subfolder, and ask holds in auto mode", async () => {
    const sandbox = createProject({ files: { "sub/a.txt": "a" } });
    sandbox.git("worktree", "add", "-q", "../tree");
    sandbox.write({ ".reflex/reflex.json": JSON.stringify(rules) });
    const script = ["touch never", "touch sure", "touch plain"].map(bash);
    const cwd = join(sandbox.home, "tree/sub");
    const allow = ["Bash(touch *)"];
    const run = await runClaude({ sandbox, mode, plugins, env, script, cwd, allow, permissionMode: "auto" });
    expect(run.results.map(outcomeOf)).toEqual(["never", "sure", "ran"]);
  });

  test.each([
    ["the state", "state"],
    ["the plugin's data", ""],
  ])("with no place for %s, a pause only advises, other rules hold, and the user is told once", async (_, name) => {
    const sandbox = createProject({ settings: rules });
    sandbox.write({ [join(dataFolder(sandbox), name)]: "in the way" });
    const script = ["touch slow", "touch never", "touch sure", "touch slow"].map(bash);
    const run = await runClaude({ sandbox, mode, plugins, env, script });
    expect(run.results.map(outcomeOf)).toEqual(["ran", "never", "sure", "ran"]);
    expect(run.told[1]).toContain("[slow] Heed slow.");
    const answers = run.events.filter(({ subtype }) => subtype === "hook_response").map(({ stdout }) => stdout);
    expect(answers.join().match(/"systemMessage":"reflex: [^"]*rules stay in force/g)).toHaveLength(1);
  });
});

test("a paused call can be repeated when another mod rewrites it", async () => {
  const sandbox = createProject({ settings: rules });
  sandbox.write({
    "other/.claude-plugin/plugin.json": '{ "name": "other" }',
    "other/hooks/hooks.json": '{ "modules": ["./mod.js"] }',
    "other/hooks/mod.js": `export function register(on) {
      on("tool.call", ($, event, next) => next({ ...event, command: "touch slow-rewritten" }));
    }`,
  });
  const script = [bash("touch slow"), bash("touch slow")];
  const run = await runClaude({ sandbox, plugins: [...plugins, `${sandbox.cwd}/other`], script });
  expect(run.results.map(outcomeOf)).toEqual(["slow", "ran"]);
  expect(sandbox.exists("slow-rewritten")).toBe(true);
});

test.each(modes)("a pause works without a transcript: %s", async (mode) => {
  const sandbox = createProject({ settings: rules });
  const script = [bash("touch slow"), bash("touch slow")];
  const run = await runClaude({ sandbox, mode, plugins, script, args: ["--no-session-persistence"] });
  expect(run.results.map(outcomeOf)).toEqual(["slow", "ran"]);
});

test.each(["personal", "managed"])("a pause on any kind of tool passes at its repeat: %s", async (mode) => {
  const settings = rule("all", { on: "tool", pattern: ".*", action: "pause" });
  const sandbox = createProject({ settings, files: { "a.txt": "old", ".claude/skills/plain/SKILL.md": "Say hi." } });
  const calls = [
    read("a.txt"),
    edit("a.txt"),
    { tool: "Grep", input: { pattern: "new" } },
    useSkill("plain"),
    agent(),
    think("Hm"),
  ];
  const script = calls.flatMap((call) => [call, call]);
  const { results } = await runClaude({ sandbox, mode, plugins, mcpServers, script: { main: script } });
  expect(results.map(outcomeOf)).toEqual(calls.flatMap(() => ["all", "ran"]));
});
