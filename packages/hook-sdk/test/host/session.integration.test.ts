import { expect, test, vi } from "vitest";
import { runClaude, startClaude } from "../../src/testing/index.ts";
import { bash, count, withHooks } from "../support/project.ts";

const log = `(await import("node:fs")).appendFileSync`;
const delegate = { tool: "Agent", input: { description: "help", prompt: "Help.", run_in_background: false } };

test("keepGoing reaches Claude once, and a later handler sees that the turn is held", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("Stop", ({ stop_hook_active }) => !stop_hook_active && [keepGoing("Run the linter."), tellUser("Held.")])
    .on("Stop", (_, { earlier }) => earlier.decision !== "keepGoing" && tellUser("Free to go."))`);
  const { told, shown } = await runClaude({ sandbox });
  expect(told).toHaveLength(2);
  expect(count(told[1], "Run the linter.")).toBe(1);
  expect(shown.split("\n").filter((line) => line.startsWith("Stop says"))).toEqual([
    "Stop says: Held.",
    "Stop says: Free to go.",
  ]);
});

test("a subagent gets its own context and can be kept going", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("SubagentStart", { matcher: "general-purpose" }, () => addContext("Be brief."))
    .on("SubagentStop", ({ stop_hook_active }) => !stop_hook_active && keepGoing("Check again."))`);
  const { requests, told } = await runClaude({
    sandbox,
    script: { main: [delegate], subagent: ["First.", "Second."] },
  });
  const [first, second] = requests.filter(({ from }) => from === "subagent");
  expect(first.told).toContain("Be brief.");
  expect(count(second.told, "Check again.")).toBe(1);
  expect(told[1]).toContain("Second.");
});

test("a prompt can be refused, which only the user hears of, or given context", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("SessionStart", { matcher: "startup" }, () => addContext("We use pnpm."))
    .on("UserPromptSubmit", ({ prompt }) => prompt === "a secret" ? deny("That has a key.") : addContext("It is late."))`);
  const session = await startClaude({ sandbox });
  const refused = await session.send("a secret");
  const { told } = await session.send("hello");
  await session.close();
  expect(refused.told).toEqual([]);
  expect(refused.shown).toContain("That has a key.");
  expect(told[0]).toContain("We use pnpm.");
  expect(told[0]).toContain("It is late.");
  expect(told[0]).not.toContain("That has a key.");
});

test("a skill's expansion and its inline command can be refused", async () => {
  const skill = "---\ndescription: A skill\nallowed-tools: Bash\n---\nHere: !`touch marker`\n";
  const sandbox = await withHooks(
    `createHooks()
      .on("UserPromptExpansion", { matcher: "closed" }, () => deny("Not this skill."))
      .on("PreSkillShellCommand", { tool: "Bash" }, ({ tool_input }) => deny("Not " + tool_input.command))`,
    { ".claude/skills/closed/SKILL.md": skill, ".claude/skills/open/SKILL.md": skill },
  );
  const session = await startClaude({ sandbox });
  expect((await session.send("/closed")).shown).toContain("Not this skill.");
  expect((await session.send("/open")).shown).toContain("Not touch marker");
  await session.close();
  expect(sandbox.exists("marker")).toBe(false);
});

test("compaction takes plain instructions, can be refused, and is followed by fresh context", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("PreCompact", { matcher: "manual" }, ({ custom_instructions }) =>
      custom_instructions ? deny("Not now.") : addContext("Keep the open findings."))
    .on("PostCompact", () => tellUser("Compaction is over."))
    .on("SessionStart", { matcher: "compact" }, () => addContext("Two findings are open."))`);
  const session = await startClaude({ sandbox, script: [bash("true")] });
  await session.send("hello");
  const refused = await session.send("/compact briefly");
  const compacted = await session.send("/compact");
  const after = await session.send("go on");
  await session.close();
  expect(refused.requests).toEqual([]);
  expect(JSON.stringify(refused.events)).toContain("Not now.");
  expect(compacted.requests[0]).toMatchObject({ from: "summariser" });
  expect(compacted.requests[0].told).toContain("Additional Instructions:\nKeep the open findings.");
  expect(compacted.shown).toContain("completed successfully: Compaction is over.");
  expect(after.told[0]).toContain("Two findings are open.");
});

test("waiting, background and waking handlers of one event each run once", async () => {
  const gate = `while (!(await import("node:fs")).existsSync("idle")) await new Promise((go) => setTimeout(go, 20));`;
  const sandbox = await withHooks(`createHooks()
    .on("PostToolUse", async () => ${log}("log", "wait\\n"))
    .on("PostToolUse", { background: true }, async () => (${log}("log", "background\\n"), addContext("Lint is clean.")))
    .on("PostToolUse", { wake: { message: "Review:", summary: "A review is in" } }, async () => {
      ${log}("log", "wake\\n"); ${gate} return keepGoing("The lock leaks.");
    })
    .on("UserPromptSubmit", async (input) => ${log}("prompts", isUserPrompt(input) + "\\n"))`);
  const session = await startClaude({ sandbox, script: [bash("true")] });
  await session.send("hello");
  await session.waitFor(({ output }) => String(output).includes("Lint is clean."));
  sandbox.write({ idle: "" });
  const woken = await session.nextTurn();
  const { told } = await session.close();
  expect(woken.told[0]).toContain("Review: The lock leaks.");
  expect(woken.told[0]).toContain("A review is in");
  expect(count(told.join(), "Lint is clean.")).toBe(1);
  expect(sandbox.read("log").split("\n").sort()).toEqual(["", "background", "wait", "wake"]);
  expect(sandbox.read("prompts")).toBe("true\nfalse\n");
});

test("tasks can be refused when made and when completed", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("TaskCreated", ({ task_subject }) => task_subject === "vague" && deny("Be exact."))
    .on("TaskCompleted", () => deny("Test it first."))`);
  const script = [
    { tool: "TaskCreate", input: { subject: "exact", description: "d" } },
    { tool: "TaskCreate", input: { subject: "vague", description: "d" } },
    { tool: "TaskUpdate", input: { taskId: "1", status: "completed" } },
  ];
  const { told } = await runClaude({ sandbox, script, allow: ["TaskCreate", "TaskUpdate"] });
  expect(told[2]).toContain("Be exact.");
  expect(told[3]).toContain("Test it first.");
});

test("a model switch can be refused, and is matched by the new model", async () => {
  const sandbox = await withHooks(`createHooks()
    .on("PreModelSwitch", { matcher: /haiku/ }, () => deny("Too small."))
    .on("PostModelSwitch", ({ to_model }) => addContext("You are now " + to_model))`);
  const session = await startClaude({ sandbox });
  const refused = await session.send("/model haiku");
  await session.send("/model sonnet");
  const { told } = await session.send("hello");
  await session.close();
  expect(JSON.stringify(refused.events)).toContain("Too small.");
  expect(told[0]).toContain("You are now claude-sonnet");
});

test("a worktree is made where the handler says", async () => {
  const sandbox = await withHooks(
    `createHooks().on("WorktreeCreate", async ({ name, cwd }) => {
      const worktreePath = cwd + "-" + name;
      (await import("node:fs")).mkdirSync(worktreePath);
      return setFields({ worktreePath });
    })`,
  );
  await runClaude({ sandbox, args: ["--worktree", "side"], script: [bash("touch marker")] });
  expect(sandbox.exists("../app-side/marker")).toBe(true);
});

test("events that only observe arrive, with their matchers, and fit their types", async () => {
  const observed = {
    Setup: "init",
    InstructionsLoaded: "session_start",
    CwdChanged: undefined,
    FileChanged: "watched.txt",
    MessageDisplay: undefined,
    Interrupt: "user",
    SessionEnd: "clear",
  };
  const handlers = Object.entries(observed).map(
    ([event, matcher]) =>
      `.on("${event}", ${JSON.stringify({ matcher })}, async (_, { projectDir }) => ${log}(projectDir + "/log", "${event}\\n"))`,
  );
  const sandbox = await withHooks(`createHooks()${handlers.join("")}`, {
    "CLAUDE.md": "Be kind.",
    "watched.txt": "",
    "sub/file": "",
  });
  const seen = (event) => vi.waitFor(() => expect(sandbox.read("log")).toContain(event), { timeout: 60_000 });
  const session = await startClaude({
    sandbox,
    args: ["--init"],
    script: async ({ index }) => {
      if (index === 0) return [{ text: "Looking." }, bash("echo x > watched.txt")];
      if (index === 1) return seen("FileChanged").then(() => bash("cd sub"));
      session.interrupt();
      return new Promise(() => {});
    },
  });
  await session.send("hello");
  await session.send("/clear");
  for (const event of Object.keys(observed)) await seen(event);
  await session.close();
});
