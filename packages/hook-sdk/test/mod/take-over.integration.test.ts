// No call may go unjudged, or be judged by both the mod and the command hook.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createSandbox, runClaude, startClaude } from "../../src/testing/index.ts";
import { bash, buildProbe, fixture, otherMod, paths, pathWithoutNode, userHook } from "./support.ts";

const probe = await buildProbe();
const { plugins } = probe;
const denied = (word) => bash(`touch denied-${word}`);
/** Makes the call that the prompt names. */
const obey = ({ told }) => /Do (\w+)\./.exec(told)?.slice(1).map(denied) ?? "done";

test("calls of four agents that share their ids, beside a slow mod, each get their own answer once", async () => {
  const sandbox = createSandbox();
  const slow = otherMod("await $.clock.sleep(Math.random() * 40);");
  const kinds = ["calm", "calm", "denied", "calm", "noted", "denied-throws", "calm", "calm-throws", "asked"];
  const sent = [];
  const call = (_, index) => {
    sent.push(`echo ${kinds[sent.length % kinds.length]}-${sent.length}`);
    return { ...bash(sent.at(-1)), id: `call_${index}` };
  };
  const subagent = ({ index }) => (index < 4 ? Array.from({ length: index + 1 }, call) : "done");
  const agent = { tool: "Agent", input: { description: "d", prompt: "p", run_in_background: false } };
  const script = { main: [Array(4).fill(agent)], subagent };
  const { events } = await runClaude({ sandbox, plugins: [...plugins, slow.cwd], script });

  const judged = paths(sandbox).filter((path) => path.includes("echo"));
  expect(judged.sort()).toEqual(sent.map((one) => `${one.includes("throws") ? "node" : "mod"}: ${one}`).sort());
  const ran = events
    .flatMap((event) => (event.type === "user" && event.parent_tool_use_id ? event.message.content : []))
    .filter(({ type, is_error }) => type === "tool_result" && !is_error);
  expect(ran.map(({ content }) => `echo ${content}`).sort()).toEqual(
    sent.filter((one) => !/denied|asked/.test(one)).sort(),
  );
  expect(sent).toHaveLength(40);
});

test.each(["personal", "managed"])("a call is judged once, as other hooks and mods have left it: %s", async (mode) => {
  const sandbox = createSandbox();
  const other = otherMod(
    'event = { ...event, command: event.command.replace("one", "denied").replace("denied-2", "two") };',
  );
  const output = { hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput: { command: "touch asked" } };
  const settings = userHook(`grep -q 'touch three' && echo '${JSON.stringify({ hookSpecificOutput: output })}'; true`);
  const script = ["touch one", "touch denied-2", "touch three"].map(bash);
  await runClaude({ sandbox, mode, plugins: [...plugins, other.cwd], settings, script });
  expect(paths(sandbox)).toEqual(["mod: touch denied", "mod: touch two", "mod: touch asked"]);
  expect(readdirSync(sandbox.cwd).sort()).toEqual([".git", "two"]);
});

test("a call is judged again only if the answer to its permission prompt rewrites it", async () => {
  const sandbox = createSandbox();
  const allow = (updatedInput) =>
    `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow", updatedInput } } })}'`;
  const settings = userHook(`grep -q 'touch one' && ${allow({ command: "touch denied" })} || ${allow()}`, [
    "PermissionRequest",
  ]);
  const write = { tool: "Write", input: { file_path: "./sub/../three", content: "a  \n" } };
  const script = [bash("touch one"), bash(`cd ${sandbox.cwd} && touch two`), write];
  await runClaude({ sandbox, plugins, settings, allow: [], script });
  expect(paths(sandbox)).toEqual(["mod: touch one", "mod: touch denied", "mod: touch two", "mod: Write"]);
  expect(readdirSync(sandbox.cwd).sort()).toEqual([".git", "three", "two"]);
});

test.each([
  ["before this one hears of it", '() => ({ decision: "allow" })'],
  ["over its refusal", 'async ($, event, next) => (await next(event), { decision: "allow" })'],
])("a call is still judged once when another mod approves it %s", async (_, hook) => {
  const sandbox = createSandbox();
  const other = otherMod("", `on("tool.check", ${hook});`);
  const commands = ["touch denied", "touch asked", "touch plain"];
  await runClaude({ sandbox, plugins: [other.cwd, ...plugins], allow: [], script: commands.map(bash) });
  expect(paths(sandbox)).toEqual(commands.map((command) => `mod: ${command}`));
  expect(readdirSync(sandbox.cwd).sort()).toEqual([".git", "plain"]);
});

test.concurrent("Node answers when a handler throws, overruns or spins in the mod", async () => {
  const sandbox = createSandbox();
  const script = ["first", "throws", "dawdles", "spins", "replaced"].map(denied);
  const { shown } = await runClaude({ sandbox, plugins, timeoutMs: 170_000, script });
  expect(paths(sandbox)).toEqual([
    "mod: touch denied-first",
    "node: touch denied-throws",
    "node: touch denied-dawdles",
    "node: touch denied-spins",
    "mod: touch denied-replaced",
  ]);
  expect(shown).not.toContain("node:os");
  expect(readdirSync(sandbox.cwd)).toEqual([".git"]);
});

test.concurrent("the mod goes on when another mod has it replaced, also after /clear", async () => {
  const sandbox = createSandbox();
  const other = otherMod('if (event.command === "touch denied-wedged") for (;;);');
  const claude = await startClaude({ sandbox, plugins: [other.cwd, ...plugins], timeoutMs: 170_000, script: obey });
  for (const prompt of ["/clear", "Do wedged.", "Do replaced.", "/clear", "Do cleared."]) await claude.send(prompt);
  await claude.close();
  expect(paths(sandbox)).toEqual([
    expect.stringContaining("denied-wedged"),
    "mod: touch denied-replaced",
    "mod: touch denied-cleared",
  ]);
  expect(readdirSync(sandbox.cwd)).toEqual([".git"]);
});

test("without Node a handler gets another try, and a call that it cannot judge does not run unasked", async () => {
  const sandbox = createSandbox();
  const env = { PATH: pathWithoutNode(sandbox) };
  const script = ["touch throws", "touch prefers-1", "touch prefers-2"].map(bash);
  const { results, shown } = await runClaude({ sandbox, plugins, env, script });
  expect(paths(sandbox)).toEqual(["mod: touch prefers-1", "mod: touch prefers-2"]);
  expect(shown.match(/Node did not answer/g)).toHaveLength(1);
  expect(results[0].text).toContain("probe needs Node to check this call");
  expect(readdirSync(sandbox.cwd).sort()).toEqual([".git", "prefers-1", "prefers-2"]);
});

const differs = "probe and probe-mod are different versions";
test.each([
  ["has a syntax error", () => ({ "mod/dist/mod.mjs": "export function register( {" }), ""],
  ["throws as it loads", ({ read }) => ({ "mod/dist/mod.mjs": `${read("mod/dist/mod.mjs")};throw 1;` }), ""],
  ["is another version", () => ({ ".claude-plugin/plugin.json": '{ "name": "probe", "version": "2.0.0" }' }), differs],
  [
    "is from another build",
    async () => ({ "mod/dist/mod.mjs": (await buildProbe({ entry: fixture("files.js") })).read("mod/dist/mod.mjs") }),
    differs,
  ],
])("the command hook stays when the mod %s", async (_, change, notice) => {
  const [sandbox, plugin] = [createSandbox(), await buildProbe()];
  plugin.write(await change(plugin));
  const { shown } = await runClaude({ sandbox, plugins: plugin.plugins, script: [denied("a")] });
  expect(paths(sandbox)).toEqual(["node: touch denied-a"]);
  expect(readdirSync(sandbox.cwd)).toEqual([".git"]);
  expect(shown).toContain(notice);
});

test("each call has one judge while the two plugins are turned off and on in mid-session", async () => {
  const sandbox = createSandbox();
  const claude = await startClaude({ sandbox, plugins: plugins.toReversed(), script: obey });
  await claude.send("Do start.");
  for (const [word, main, mod] of [
    ["alone", true, false],
    ["both", true, true],
    ["off", false, true],
    ["again", true, true],
  ]) {
    const enabledPlugins = { "probe@inline": main, "probe-mod@inline": mod };
    sandbox.write({ "../.claude/settings.json": JSON.stringify({ enabledPlugins }) });
    await claude.send("/reload-plugins");
    await claude.send(`Do ${word}.`);
  }
  await claude.close();
  expect(paths(sandbox)).toEqual([
    "mod: touch denied-start",
    "node: touch denied-alone",
    "mod: touch denied-both",
    "mod: touch denied-again",
  ]);
  expect(readdirSync(sandbox.cwd).sort()).toEqual([".git", "denied-off"]);
});

test("the mod does nothing without its main plugin", async () => {
  const sandbox = createSandbox();
  const { shown } = await runClaude({ sandbox, plugins: plugins.slice(1), script: [denied("a")] });
  expect([sandbox.exists("denied-a"), sandbox.exists("../judged"), shown]).toEqual([true, false, ""]);
});
