import { query } from "@anthropic-ai/claude-agent-sdk";
import { expect, onTestFinished, test } from "vitest";
import { toAgentHooks } from "../../src/agent.ts";
import { addContext, createHooks, deny, keepGoing, rewriteInput } from "../../src/index.ts";
import { createSandbox, findClaude, scriptedModel } from "../../src/testing/index.ts";
import { bash, count } from "../support/project.ts";

async function start(hooks, script) {
  const sandbox = createSandbox({}, { git: false });
  const model = await scriptedModel(script);
  onTestFinished(sandbox.remove);
  onTestFinished(model.close);
  const send = async (prompt, more = {}) => {
    const options = {
      pathToClaudeCodeExecutable: findClaude(),
      cwd: sandbox.cwd,
      env: sandbox.env(model.env),
      allowedTools: ["Bash"],
      permissionMode: "default",
      hooks: toAgentHooks(hooks, { projectDir: sandbox.cwd }),
      ...more,
    };
    const messages = [];
    for await (const message of query({ prompt, options })) messages.push(message);
    return messages;
  };
  return { sandbox, requests: model.requests, send };
}

test("the same hooks deny, rewrite, add context, report faults and keep going as Agent SDK callbacks", async () => {
  const hooks = createHooks()
    .on("PreToolUse", { tool: "Bash" }, ({ tool_input }) =>
      tool_input.command === "touch denied" ? deny("Not that.") : rewriteInput({ command: "touch new" }),
    )
    .on("PostToolUse", { background: true }, (_, { projectDir }) => addContext(`In ${projectDir}`))
    .on("PostToolUse", { name: "broken" }, () => Promise.reject(new Error("no database")))
    .on("Stop", ({ stop_hook_active }) => !stop_hook_active && keepGoing("Run the linter."));
  const { sandbox, requests, send } = await start(hooks, [bash("touch denied"), bash("touch old")]);
  const messages = await send("go");
  expect(["denied", "old", "new"].filter(sandbox.exists)).toEqual(["new"]);
  expect(requests[1].told).toContain("Not that.");
  expect(requests[2].told).toContain(`In ${sandbox.cwd}`);
  expect(count(requests[3].told, "Run the linter.")).toBe(1);
  expect(messages.map(({ content }) => content)).toContain(
    'PostToolUse:Bash says: The PostToolUse hook "broken" failed: no database',
  );
});

test("a callback's context at PreCompact reaches the summariser", async () => {
  const hooks = createHooks().on("PreCompact", () => addContext("Keep the open findings."));
  const { requests, send } = await start(hooks, [bash("true")]);
  await send("go");
  await send("/compact", { continue: true });
  expect(requests.find(({ from }) => from === "summariser").told).toContain("Keep the open findings.");
});
