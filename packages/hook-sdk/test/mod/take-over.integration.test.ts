import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { createSandbox, findClaude, runClaude, scriptedModel, startClaude } from "../../src/testing/index.ts";
import { bash, buildProbe, otherMod, paths } from "./support.ts";

const probe = await buildProbe();
const plugins = [probe.cwd];
const showVariable = bash("printenv HOOK_ANSWERS_PROBE");
const STANDING = /^\d+ PreToolUse (\d+)$/;
const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

/** Each call comes after one with an empty answer, and so meets a standing answer that would let it through. */
const afterStanding = (words) => words.flatMap((word) => [bash("echo calm"), bash(`touch denied-${word}`)]);
const heldBy = (sandbox) => paths(sandbox).filter((path) => path.includes("denied"));

test.each(["personal", "managed"])("empty answers stand, on a sentinel that ends with the host: %s", async (mode) => {
  const sandbox = createSandbox();
  const script = [bash("echo calm"), showVariable, bash("touch denied"), showVariable];
  const { results } = await runClaude({ sandbox, mode, plugins, script });
  expect(results[1].text).toMatch(STANDING);
  expect(results[3].text).toBe(results[1].text);
  expect(paths(sandbox)).toEqual(script.map(({ input }) => `mod: ${input.command}`));
  expect(sandbox.exists("denied")).toBe(false);
  await vi.waitUntil(() => !isAlive(Number(STANDING.exec(results[1].text)[1])), 10_000);
});

test("when the sentinel is killed, the mod still judges each call once", async () => {
  const sandbox = createSandbox();
  const steps = [bash("echo calm"), showVariable, bash("echo next"), showVariable, bash("touch denied")];
  const script = async ({ index, results }) => {
    if (index === 2) {
      const sentinel = Number(STANDING.exec(results[0].text)[1]);
      process.kill(sentinel);
      await vi.waitUntil(() => !isAlive(sentinel), 10_000);
    }
    return steps[index];
  };
  const { results } = await runClaude({ sandbox, plugins, script });
  expect(results[3].text).toContain('"tool_use_id"');
  expect(paths(sandbox).slice(-2)).toEqual(steps.slice(-2).map(({ input }) => `mod: ${input.command}`));
  expect(sandbox.exists("denied")).toBe(false);
});

test("calls of every outcome, side by side in four agents, are each judged once and get their own answer", async () => {
  const sandbox = createSandbox();
  const kinds = ["calm", "calm", "denied", "calm", "noted", "denied-throws", "calm", "calm-throws", "asked"];
  const sent = [];
  const call = () => bash(sent[sent.push(`echo ${kinds[sent.length % kinds.length]}-${sent.length}`) - 1]);
  const subagent = ({ index }) => (index < 6 ? Array.from({ length: index + 1 }, call) : "done");
  const agent = { tool: "Agent", input: { description: "d", prompt: "p", run_in_background: false } };
  const { requests } = await runClaude({ sandbox, plugins, script: { main: [Array(4).fill(agent)], subagent } });

  const judged = paths(sandbox).filter((path) => path.includes("echo"));
  expect(judged.sort()).toEqual(sent.map((one) => `${one.includes("throws") ? "node" : "mod"}: ${one}`).sort());
  const results = requests.filter(({ from }) => from === "subagent").flatMap((request) => request.results);
  const ran = results.filter(({ isError }) => !isError).map(({ text }) => `echo ${text.split("\n")[0]}`);
  expect(ran.sort()).toEqual(sent.filter((one) => !/denied|asked/.test(one)).sort());
  expect(sent).toHaveLength(84);
});

test.concurrent("the command hook takes over when the mod throws, overruns or spins", async () => {
  const sandbox = createSandbox();
  const script = afterStanding(["first", "throws", "dawdles", "second", "spins", "reloaded"]);
  await runClaude({ sandbox, plugins, timeoutMs: 170_000, script });
  expect(heldBy(sandbox)).toEqual([
    "mod: touch denied-first",
    "node: touch denied-throws",
    "node: touch denied-dawdles",
    "mod: touch denied-second",
    "node: touch denied-spins",
    expect.stringMatching(/^(node|mod): touch denied-reloaded$/),
  ]);
  expect(paths(sandbox)).toHaveLength(script.length);
  expect(readdirSync(sandbox.cwd)).toEqual([".git"]);
});

test.concurrent("the command hook takes over when another mod takes this one down with it", async () => {
  const sandbox = createSandbox();
  const other = otherMod('if (event.command === "touch denied-wedged") for (;;);');
  const script = afterStanding(["wedged", "reloaded"]);
  await runClaude({ sandbox, plugins: [other.cwd, probe.cwd], timeoutMs: 170_000, script });
  expect(heldBy(sandbox)).toEqual(["node: touch denied-wedged", expect.stringContaining("denied-reloaded")]);
  expect(readdirSync(sandbox.cwd)).toEqual([".git"]);
});

test("the command hook takes over when the mod is unloaded between two calls", async () => {
  const sandbox = createSandbox();
  const plugin = await buildProbe();
  const script = [bash("echo calm"), showVariable, "done", bash("touch denied")];
  const claude = await startClaude({ sandbox, plugins: [plugin.cwd], script });
  expect((await claude.send("Go")).results[1].text).toMatch(STANDING);
  const { hooks } = JSON.parse(plugin.read("hooks/hooks.json"));
  plugin.write({ "hooks/hooks.json": JSON.stringify({ hooks }) });
  await claude.send("/reload-plugins");
  await claude.send("Go on");
  await claude.close();
  expect(heldBy(sandbox)).toEqual(["node: touch denied"]);
  expect(sandbox.exists("denied")).toBe(false);
});

test("the command hook takes over when the variable can no longer be set", async () => {
  const sandbox = createSandbox();
  const refuse = 'on("env.set", ($, event, next) => (isLocked ? { deny: "locked" } : next(event)));';
  const other = otherMod('isLocked ||= event.command === "touch denied-locked";', `let isLocked; ${refuse}`);
  await runClaude({ sandbox, plugins: [other.cwd, probe.cwd], script: afterStanding(["locked", "still"]) });
  expect(heldBy(sandbox).filter((path) => path.startsWith("node"))).toHaveLength(2);
  expect(readdirSync(sandbox.cwd)).toEqual([".git"]);
});

test("the command hook takes over when a mod that is seated above takes a call past this one", async () => {
  const sandbox = createSandbox();
  const other = otherMod('if (event.command === "touch denied-past") return next.to(event, "core");');
  sandbox.write({ "../.claude/settings.json": JSON.stringify({ prependPlugins: ["other@inline"] }) });
  await runClaude({ sandbox, plugins: [other.cwd, probe.cwd], script: afterStanding(["past", "heard"]) });
  expect(heldBy(sandbox)).toEqual(["node: touch denied-past", "mod: touch denied-heard"]);
  expect(readdirSync(sandbox.cwd)).toEqual([".git"]);
});

test("the command hook takes over when the mod does not load", async () => {
  const sandbox = createSandbox();
  const broken = await buildProbe();
  broken.write({ "dist/mod.mjs": "export function register( {" });
  await runClaude({ sandbox, plugins: [broken.cwd], script: [bash("touch denied")] });
  expect(paths(sandbox)).toEqual(["node: touch denied"]);
  expect(sandbox.exists("denied")).toBe(false);
});

test("a claude inside another has its own calls judged", async () => {
  const sandbox = createSandbox();
  const model = await scriptedModel([bash("touch denied-inside")]);
  const modsOff = {
    permissions: { deny: ["WebFetch"] },
    pluginConfigs: { "cc-plugin-sec-default@builtin": { options: { allowManagedModsOnly: true } } },
  };
  const env = { INNER: findClaude(), URL: model.url, PLUGIN: probe.cwd, MANAGED: JSON.stringify(modsOff) };
  const inner = `ANTHROPIC_API_KEY=made-up ANTHROPIC_BASE_URL=$URL "$INNER" -p go --plugin-dir "$PLUGIN" --managed-settings "$MANAGED" --allowedTools Bash`;
  sandbox.write({ "inner.sh": inner });
  await runClaude({ sandbox, plugins, env, script: [bash("sh inner.sh < /dev/null")] });
  model.close();
  expect(paths(sandbox)).toEqual(["mod: sh inner.sh < /dev/null", "node: touch denied-inside"]);
  expect(sandbox.exists("denied-inside")).toBe(false);
});
