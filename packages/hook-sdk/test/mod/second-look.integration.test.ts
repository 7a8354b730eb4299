import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createSandbox, runClaude } from "../../src/testing/index.ts";
import { bash, buildProbe, judgements, otherMod } from "./support.ts";

const probe = await buildProbe();
const rewrite = 'event = { ...event, command: event.command.replace("marker", "denied").replace("other", "asked") };';

test.each(["personal", "managed"])("a call that another mod rewrites is judged as it will run: %s", async (mode) => {
  const sandbox = createSandbox();
  const plugins = [probe.cwd, otherMod(rewrite).cwd];
  const run = await runClaude({ sandbox, mode, plugins, script: [bash("touch marker"), bash("touch other")] });
  expect(readdirSync(sandbox.cwd)).toEqual([".git"]);
  expect(run.results[0].text).toContain("Use 'another' way");
  expect(run.results[1].text).toContain("Is that wanted?");
});

test.each([
  ["tool", "drop"],
  ["tool", { name: "drop" }],
  ["tool", ["drop"]],
  ["tool_use_id", 5],
])("an MCP tool's own argument %s, here %j, is judged though the host's key hides it", async (key, value) => {
  const sandbox = createSandbox();
  const mcpServers = { demo: { command: "node", args: [join(import.meta.dirname, "../fixtures/mcp-server.mjs")] } };
  const input = { text: "hi", [key]: value };
  await runClaude({ sandbox, mcpServers, plugins: [probe.cwd], script: [{ tool: "mcp__demo__echo", input }] });
  expect(judgements(sandbox).map((record) => record.input.tool_input)).toContainEqual(input);
});
