import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { createSandbox, type Run, runClaude, startClaude } from "../../src/testing/index.ts";
import { bash, buildProbe, fixture, judgements, modes, paths, pathWithoutNode, userHook } from "./support.ts";

const probe = await buildProbe();
const { plugins } = probe;

describe.each(modes)("in the %s mode", (mode) => {
  const sandbox = createSandbox({ "a.txt": "a", "sub/b.txt": "b" });
  const where = mode === "mods-off" ? "node" : "mod";
  const main = {
    denied: bash("touch denied"),
    asked: bash("touch asked"),
    noted: bash("touch noted"),
    wordy: bash("touch wordy"),
    paths: [" ./sub/../a.txt", "~/app//sub/b.txt"].map((file_path) => ({ tool: "Read", input: { file_path } })),
    together: ["ls a.txt", "ls denied", "ls noted", "ls sub"].map(bash),
    large: { tool: "Write", input: { file_path: "large.txt", content: "é\\'\"\n".repeat(100_000) } },
    invalid: { tool: "Write", input: {} },
    moved: bash("cd sub"),
    relative: { tool: "Read", input: { file_path: "b.txt", limit: 1 } },
    calm: { tool: "Skill", input: { skill: "probe:calm" } },
    rash: { tool: "Skill", input: { skill: "probe:rash" } },
    agent: { tool: "Agent", input: { description: "d", prompt: "p", isolation: "worktree", run_in_background: false } },
  };
  let run: Run;
  const toldAfter = (step: keyof typeof main) => run.told[Object.keys(main).indexOf(step) + 1];
  /** What the user's own command hook got on stdin. */
  const heard = () =>
    sandbox
      .read("../heard")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const calls = () => judgements(sandbox).filter(({ input }) => input.hook_event_name === "PreToolUse");

  beforeAll(async () => {
    run = await runClaude({
      sandbox,
      mode,
      plugins,
      script: { main: Object.values(main), subagent: [bash("touch denied-in-agent")] },
      settings: {
        ...userHook('line=$(cat); printf "%s\\n" "$line" >> "$HOME/heard"'),
        pluginConfigs: { "probe@inline": { options: { level: 3 } } },
      },
      env: {
        PROBE_NAMED: "named",
        PROBE_UNNAMED: "a=b\nc",
        ...(where === "mod" && { PATH: pathWithoutNode(sandbox) }),
      },
    });
  });

  test("a denial reaches Claude and its message the user, letter for letter", () => {
    expect(sandbox.exists("denied")).toBe(false);
    expect(run.results[0]?.text).toMatch(/: Use 'another' way: 100% \$HOME \\n \*\.$/);
    expect(run.shown).toContain("Denied é.");
  });

  test("a question that nobody can answer refuses the call", () => {
    expect(sandbox.exists("asked")).toBe(false);
    expect(toldAfter("asked")).toContain("Is that wanted?");
    if (where === "mod") expect(calls()[1].can.ask).toBe(false);
  });

  test("context reaches Claude", () => {
    expect(sandbox.exists("noted")).toBe(true);
    expect(toldAfter("noted")).toContain("Mind the gap.");
  });

  test("a large answer and a large input pass", () => {
    expect(toldAfter("wordy")).toContain(`${"Why not. ".repeat(2500)}The end.`);
    expect(sandbox.read("large.txt")).toHaveLength(500_000);
  });

  test("calls that run side by side each get their own answer", () => {
    const results = run.requests.filter(({ from }) => from === "main")[6]?.results ?? [];
    const commandOf = (id: string) => heard().find(({ tool_use_id }) => tool_use_id === id).tool_input.command;
    expect(results).toHaveLength(4);
    expect(results.filter(({ text }) => text.includes("another")).map(({ id }) => commandOf(id))).toEqual([
      "ls denied",
    ]);
  });

  test("a skill's shell commands are judged", () => {
    expect(toldAfter("calm")).toContain("Ran: calm-ran");
    expect(toldAfter("rash")).toContain("Use 'another' way");
    const inline = judgements(sandbox).filter(({ input }) => input.hook_event_name === "PreSkillShellCommand");
    expect(inline.map(({ input }) => [input.command_name, input.invoked_by])).toEqual([
      ["probe:calm", "claude"],
      ["probe:rash", "claude"],
    ]);
  });

  test(`each call that the user's own hook hears is judged once, by the ${where}, on the same input`, () => {
    const comparable = (inputs: Record<string, unknown>[]) =>
      Object.fromEntries(inputs.map(({ effort, model, context_window, ...input }) => [input.tool_use_id, input]));
    expect(calls()).toHaveLength(heard().length);
    expect(comparable(calls().map(({ input }) => input))).toEqual(comparable(heard()));
    expect(heard().at(-1).cwd).toContain("worktrees");
    expect(new Set(judgements(sandbox).map(({ inProcess }) => inProcess))).toEqual(new Set([where === "mod"]));
    expect(run.shown).not.toMatch(/failed|not found/);
  });

  test("handlers get the same folders and variables", () => {
    const data = join(sandbox.home, ".claude/plugins/data/probe-inline");
    for (const record of judgements(sandbox)) {
      expect(record).toMatchObject({ projectDir: sandbox.cwd, data, root: probe.cwd, named: "named", level: "3" });
    }
    expect(judgements(sandbox).flatMap(({ unnamed }) => unnamed ?? [])).toEqual(["a=b\nc", "a=b\nc"]);
  });
});

test.each(modes)("each call is judged once across /clear, /reload-plugins and resume: %s", async (mode) => {
  const sandbox = createSandbox();
  let count = 0;
  const script = ({ told }: { told: string }) => (told.includes("Do it") ? bash(`touch denied-${++count}`) : "done");
  const session = await startClaude({ sandbox, mode, plugins, script });
  const first = await session.send("Do it");
  await session.send("/clear");
  await session.send("/probe:rash");
  const second = await session.send("Do it");
  await session.send("/reload-plugins");
  await session.send("Do it");
  await session.close();
  await runClaude({ sandbox, mode, plugins, script, prompt: "Do it", resume: first.sessionId });

  const where = mode === "mods-off" ? "node" : "mod";
  expect(paths(sandbox)).toEqual([1, "inline", 2, 3, 4].map((name) => `${where}: touch denied-${name}`));
  expect(judgements(sandbox).map(({ input }) => input.session_id)).toEqual(
    [first, second, second, second, first].map(({ sessionId }) => sessionId),
  );
  expect(judgements(sandbox)[1].input).toMatchObject({ command_name: "probe:rash", invoked_by: "user" });
  expect(readdirSync(sandbox.cwd)).toEqual([".git"]);
});

test.each(modes)("hasSeen tells a later message from the same one: %s", async (mode) => {
  const sandbox = createSandbox();
  const steps = [[bash("touch earlier"), bash("touch later-1")], bash("touch later-2")];
  const agent = { tool: "Agent", input: { description: "d", prompt: "p", run_in_background: false } };
  await runClaude({ sandbox, mode, plugins, script: { main: [...steps, agent], subagent: steps } });
  const answers = judgements(sandbox).flatMap(({ seen }) => seen ?? []);
  expect(answers).toEqual([false, true, false, true]);
});

test.each(modes)("a question is not settled by auto mode: %s", async (mode) => {
  const sandbox = createSandbox();
  const script = [bash("touch asked"), bash("touch plain")];
  const run = await runClaude({ sandbox, mode, plugins, script, permissionMode: "auto", allow: ["Bash(touch *)"] });
  expect(judgements(sandbox)[0].input.permission_mode).toBe("auto");
  expect([sandbox.exists("asked"), sandbox.exists("plain")]).toEqual([false, true]);
  expect(run.results[0]?.text).toContain("Is that wanted?");
});

test.each(["personal", "managed"] as const)("a question reaches whoever answers the prompts: %s", async (mode) => {
  const sandbox = createSandbox();
  const mcpServers = { user: { command: "node", args: [fixture("approver.mjs")] } };
  const commands = ["touch asked-yes", "touch asked-no-followed", "touch asked-edit"];
  const args = ["--permission-prompt-tool", "mcp__user__approve"];
  await runClaude({ sandbox, mode, plugins, mcpServers, args, script: commands.map(bash) });
  expect(paths(sandbox)).toEqual([...commands, "touch asked-denied"].map((command) => `mod: ${command}`));
  expect(judgements(sandbox)[0].can.ask).toBe(true);
  expect(readdirSync(sandbox.cwd).sort()).toEqual([".git", "asked-yes"]);
});

describe.each(["personal", "managed"] as const)("after a call in the %s mode", (mode) => {
  const sandbox = createSandbox({ "sub/followed.txt": "a" });
  const mcpServers = { demo: { command: "node", args: [join(import.meta.dirname, "../fixtures/mcp-server.mjs")] } };
  const script = [
    bash("echo followed $((6 * 7))"),
    bash("echo followed $((6 * 7)); exit 3"),
    bash("echo followed-throws $((6 * 7)); exit 3"),
    { tool: "mcp__demo__echo", input: { text: "followed", tool: "an argument" } },
    bash("cd sub"),
    { tool: "Read", input: { file_path: "followed.txt" } },
    bash("touch followed-asked"),
  ];
  const events = ["PostToolUse", "PostToolUseFailure"];
  const after = () => judgements(sandbox).filter(({ input }) => events.includes(input.hook_event_name));
  let run: Run;

  beforeAll(async () => {
    const settings = userHook('line=$(cat); printf "%s\\n" "$line" >> "$HOME/heard"', events);
    run = await runClaude({ sandbox, mode, plugins, script, mcpServers, settings });
  });

  test("a handler runs once for each call that ran, in the mod unless it throws there", () => {
    expect(after().map(({ inProcess }) => inProcess)).toEqual([true, true, false, true, true]);
    expect(run.told.slice(1, 7).filter((told) => told.includes("Finished."))).toHaveLength(5);
  });

  test("it replaces the output, of a failed command too, before another hook or the transcript has it", () => {
    expect(run.results.slice(0, 3).map(({ text, isError }) => [text.split("\n\n")[0], isError])).toEqual([
      ["followed [masked]", false],
      ["Exit code 3\nfollowed [masked]", true],
      ["Exit code 3\nfollowed-throws [masked]", true],
    ]);
    expect(sandbox.read("../heard") + sandbox.read(after()[0].input.transcript_path)).not.toMatch(/followed\S* 42/);
  });

  test("it gets the input that a command hook gets", () => {
    const comparable = ({ effort, model, context_window, mcp_server, duration_ms, ...input }) => input;
    const heard = sandbox.read("../heard").trim().split("\n");
    const [ours, theirs] = [after().map(({ input }) => input), heard.map((line) => JSON.parse(line))];
    expect(ours.slice(3).map(comparable)).toEqual([theirs[3], theirs[5]].map(comparable));
  });
});
