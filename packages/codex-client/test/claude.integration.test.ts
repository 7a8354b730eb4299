import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { findClaude, scriptedModel } from "@reflexkit/hook-sdk/testing";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { runClaude } from "../src/claude/index.ts";
import { folder, lookUp, wrapper, write } from "./support.ts";

const schema = z.object({ verdict: z.string() });
const answer = { tool: "StructuredOutput", input: { verdict: "PASS" } };
const call = { tool: "mcp__caller_tools__look_up", input: { word: "é" } };

/** The real Claude Code in a throw-away home, with a made-up key. */
function claudeAt(url) {
  const home = folder();
  const env = {
    ...{ HOME: home, PATH: "/usr/bin:/bin", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    ...{ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "made-up" },
  };
  const settings = (value) => write(join(home, ".claude/settings.json"), JSON.stringify(value));
  return { home, env, settings, run: (more) => runClaude({ prompt: "Hi", path: findClaude(), env, schema, ...more }) };
}

async function scriptedClaude(steps) {
  const bodies = [];
  const model = await scriptedModel(({ index }, body) => bodies.push(body) && steps[index]);
  onTestFinished(model.close);
  return { ...claudeAt(model.url), bodies, requests: model.requests };
}

test("A turn has only the caller's tools, and nothing of the user's is run, sent or saved", async () => {
  const claude = await scriptedClaude([call, answer]);
  const marks = folder();
  const hooks = [{ hooks: [{ type: "command", command: `touch "${marks}/hook"` }] }];
  claude.settings({
    hooks: { SessionStart: hooks, UserPromptSubmit: hooks, PreToolUse: hooks, Stop: hooks },
    env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: "0" },
  });
  const mcpServers = { own: { command: "touch", args: [`${marks}/mcp`] } };
  write(join(claude.home, ".claude.json"), JSON.stringify({ mcpServers }));
  write(join(claude.home, ".claude/CLAUDE.md"), "The zebra's memory");
  write(join(claude.home, "notes.txt"), "The zebra's notes");

  const prompt = "/clear The okapi wrote @~/notes.txt here.";
  expect(await claude.run({ prompt, tools: [lookUp], model: "claude-own", effort: "low" })).toEqual({
    ok: true,
    text: '{"verdict":"PASS"}',
    value: { verdict: "PASS" },
    usage: { inputTokens: 20, cachedInputTokens: 0, outputTokens: 2, reasoningTokens: 0 },
  });
  expect(claude.requests[0].told).toContain(prompt);
  expect(claude.requests[1].results).toMatchObject([{ text: "é is a word", isError: false }]);
  expect(claude.bodies[0].model).toBe("claude-own");
  expect(claude.bodies[0].tools.map(({ name }) => name)).toEqual([answer.tool, call.tool]);
  expect(JSON.stringify(claude.bodies)).not.toContain("zebra");
  expect(readdirSync(marks)).toEqual([]);
  expect(spawnSync("grep", ["-rl", "okapi", claude.home], { encoding: "utf8" }).stdout).toBe("");
});

test("A reply in prose is returned, though Claude Code asks again for the schema", async () => {
  const claude = await scriptedClaude([[{ text: "Let me look." }, call], "Verdict: FAIL", "As I said."]);
  const result = await claude.run({ schema: undefined, jsonSchema: { type: "object" }, tools: [lookUp] });
  expect(result).toMatchObject({ ok: true, text: "Verdict: FAIL\n\nAs I said." });
  // The scripted model says "done" to a request that offers no tool at all.
  expect(await claude.run({ schema: undefined })).toMatchObject({ ok: true, text: "done" });
});

test.for([
  ["throws", {}, () => Promise.reject(new Error("No disk."))],
  ["is denied by the user's settings", { permissions: { deny: ["mcp__caller_tools"] } }, lookUp.run],
  ["needs the user's approval", { permissions: { ask: ["mcp__caller_tools"] } }, lookUp.run],
])("A tool that %s is a named failure", async ([, settings, run]) => {
  const claude = await scriptedClaude([call, answer]);
  claude.settings(settings);
  expect(await claude.run({ tools: [{ ...lookUp, run }] })).toMatchObject({ failure: { kind: "tools-failed" } });
});

test.for([
  ["not-logged-in", 401, "invalid x-api-key"],
  ["quota", 400, "Your credit balance is too low to access the Anthropic API."],
  ["rate-limit", 429, "Slow down.", { "retry-after": "50" }],
  ["overloaded", 500, "Internal error."],
  ["unknown-model", 404, "model: x"],
  ["too-large", 400, "prompt is too long: 2000000 tokens > 1000000 maximum"],
  ["timeout"],
])("The failure %s is named, after few requests", async ([kind, status, message, headers]) => {
  let requests = 0;
  const server = createServer((request, response) => {
    if (request.resume().method === "POST") requests++;
    const body = JSON.stringify({ type: "error", error: { type: "error", message } });
    if (status) response.writeHead(status, { "content-type": "application/json", ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { failure } = await claudeAt(`http://127.0.0.1:${server.address().port}`).run({
    timeoutMs: status ? 100_000 : 1500,
  });
  expect(failure.kind).toBe(kind);
  expect(failure.retryAfterMs >= 50_000).toBe(kind === "rate-limit");
  expect(requests).toBeLessThan(10);
});

test("A Claude Code that is missing, too old or cannot connect is named", async () => {
  const gone = await scriptedModel();
  gone.close();
  const { run } = claudeAt(gone.url);
  expect(await run({ path: folder() })).toMatchObject({ failure: { kind: "not-installed" } });
  const path = wrapper(`exec "${findClaude()}" --newer-switch "$@"`);
  expect(await run({ path })).toMatchObject({
    failure: { kind: "too-old", remedy: "Update it with `claude update`." },
  });
  expect(await run()).toMatchObject({ failure: { kind: "unreachable" } });
});
