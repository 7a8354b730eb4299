// With RECORD=1, this also records the inputs that replay.integration.test.ts plays back.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { build } from "@reflexkit/hook-sdk/build";
import { runAgent } from "@reflexkit/hook-sdk/testing";
import { expect, onTestFinished, test } from "vitest";
import { createProject, plugins, reflexkit } from "../support/plugin.ts";
import { files, PROMPT, scenarios, TOKEN, worked } from "./scenarios.ts";
import { agentOptions, documented, hosts, repository } from "./support.ts";

const notes = { command: process.execPath, args: [join(repository, "packages/hook-sdk/test/fixtures/mcp-server.mjs")] };

test.each(hosts)(
  "the guard does in %s what the table in the docs says",
  async (host) => {
    const applicable = scenarios.filter(({ lacks = [] }) => !lacks.includes(host));
    // These two agents offer either the patch tool or the other file tools, depending on the model.
    const isApart = ({ needsPatchModel }) => needsPatchModel && host !== "codex";
    const sessions = [
      await play(
        host,
        applicable.filter((one) => !isApart(one)),
      ),
    ];
    if (applicable.some(isApart)) sessions.push(await play(host, applicable.filter(isApart), "gpt-5.5"));

    const results = Object.assign({}, ...sessions.map((session) => session.results));
    const found = Object.fromEntries(scenarios.map(({ title }) => [title, results[title] ?? "–"]));
    const evidence = sessions.map((session) => session.evidence).join("\n");
    expect(found, evidence).toEqual(documented(host));

    if (process.env.RECORD && host !== "claude") {
      mkdirSync(join(import.meta.dirname, "fixtures"), { recursive: true });
      const lines = sessions.flatMap((session) => session.recorded);
      writeFileSync(join(import.meta.dirname, `fixtures/${host}.jsonl`), `${lines.join("\n")}\n`);
    }
  },
  600_000,
);

/** Plays the scenarios in one session. */
async function play(host, played, model = undefined) {
  const sandbox = createProject({ files });
  sandbox.write({ "draft.txt": "unsaved\n" });
  const cli = (...args) => reflexkit(sandbox, args);
  const hooksFile = host === "claude" ? ".claude/settings.json" : await install(host, sandbox);
  const world = { ...sandbox, cli, hooksFile, site: await serveSite() };

  const steps = played.flatMap((scenario) => scenario.steps(world).map((step, at) => ({ scenario, step, at })));
  const log = join(sandbox.root, "inputs.jsonl");
  const recorded = [];
  const { told, shown, code } = await runAgent({
    ...agentOptions(host, sandbox),
    timeoutMs: 500_000,
    prompt: PROMPT,
    model,
    mcpServers: { notes },
    ...(host === "claude" && { args: plugins.flatMap((folder) => ["--plugin-dir", folder]) }),
    script({ index, told: latest }) {
      const { scenario, at } = steps[index - 1] ?? {};
      for (const raw of sandbox.exists(log) && scenario && !scenario.isLive ? sandbox.read(log).split("\n") : []) {
        if (raw) recorded.push(JSON.stringify({ title: scenario.title, step: at, raw: JSON.parse(raw) }));
      }
      sandbox.write({ [log]: "" });
      const { step } = steps[index] ?? {};
      return typeof step === "function" ? step(latest) : step;
    },
  });
  expect(code, shown).toBe(0);

  const results = {};
  let evidence = "";
  for (const scenario of played) {
    const read = steps.flatMap((one, index) => (one.scenario === scenario ? [told[index + 1] ?? ""] : []));
    const isSure = !scenario.chanceIn?.includes(host);
    results[scenario.title] = isSure && (await worked(scenario, { ...world, first: told[0] }, read)) ? "yes" : "no";
    if (results[scenario.title] === "no") evidence += `${scenario.title}: ${JSON.stringify(read)}\n`;
  }
  const portable = (line) =>
    line.replaceAll(sandbox.home, "/home/dev").replaceAll(TOKEN, "{token}").replaceAll(repository, "/repository");
  return { results, evidence, recorded: recorded.map(portable) };
}

/** Sets the guard up both for the user and for the project, so that every scenario also shows that it judges once. */
async function install(host, sandbox) {
  // Some agents run no more hooks after a refusal, so the recorder takes the place of the copy that would run first.
  if (process.env.RECORD) {
    const entry = join(import.meta.dirname, "recorder.ts");
    const { manifest, config } = await build({ root: sandbox.cwd, host, entry, outdir: "../recorder" });
    // Copilot CLI runs the user's hooks before a project's, and those of a project in no fixed order.
    if (host === "copilot")
      sandbox.write({
        [config]: "{}",
        "../.copilot/hooks/recorder.json": JSON.stringify({ version: 1, hooks: manifest }),
      });
  } else {
    await reflexkit(sandbox, ["install", host], { reject: true });
  }
  const { stdout } = await reflexkit(sandbox, ["install", host, "--project", "--json"], { reject: true });
  return relative(sandbox.cwd, JSON.parse(stdout).file);
}

async function serveSite() {
  const server = createServer((_request, response) => response.end("A page"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}
