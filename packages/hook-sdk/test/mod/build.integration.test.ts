import { expect, test } from "vitest";
import { claudeCommand, createSandbox, runClaude } from "../../src/testing/index.ts";
import { bash, buildProbe, fixture, paths, pathWithoutNode } from "./support.ts";

test("the host accepts the build, and lists what the mod reads and writes", async () => {
  const plugin = await buildProbe();
  const { stdout } = await claudeCommand(plugin, ["plugin", "validate", "mod"]);
  expect(JSON.parse(plugin.read("mod/.claude-plugin/plugin.json"))).toMatchObject({
    name: "probe-mod",
    version: "1.0.0",
  });
  expect(JSON.parse(plugin.read("hooks/hooks.json")).modules).toBeUndefined();
  expect(stdout).toContain("env writes: nothing");
  expect(stdout).toContain("env reads: HOME, PROBE_NAMED, USERPROFILE");
  expect(stdout).toContain("Validation passed");
});

test("an import of Node fails the build, with the remedy", async () => {
  await expect(buildProbe({ entry: fixture("with-node.js") })).rejects.toThrow(
    '"node:os" does not exist inside Claude Code. Use context.files, or move',
  );
});

test("only a bundled plugin can be built", async () => {
  await expect(buildProbe({ target: "project" })).rejects.toThrow("Only a bundled plugin can run hooks in-process.");
  await expect(buildProbe({ root: createSandbox().cwd })).rejects.toThrow('plugin.json, with a "name".');
});

test("a main entry that uses Node runs beside an in-process one", async () => {
  const plugin = await buildProbe({
    entry: fixture("with-node.js"),
    inProcess: { entry: fixture("probe.js"), nodeOnly: ["node:os"] },
  });
  const sandbox = createSandbox();
  const run = await runClaude({ sandbox, plugins: plugin.plugins, script: [bash("touch noted")] });
  expect(paths(sandbox)).toEqual(["mod: touch noted"]);
  expect(run.told[1]).toContain("Mind the gap.");
  expect(run.told[1]).toContain("Node is here.");
});

test("a default export runs as a mod, where files behave as they do under Node", async () => {
  const plugin = await buildProbe({ entry: fixture("files.js") });
  const reports = [];
  for (const mode of ["personal", "mods-off"] as const) {
    const sandbox = createSandbox({ "large.txt": "x".repeat(4 * 2 ** 20 + 1) });
    const env = mode === "personal" ? { PATH: pathWithoutNode(sandbox) } : {};
    await runClaude({ sandbox, mode, env, plugins: plugin.plugins, script: [bash("touch a")] });
    reports.push(JSON.parse(sandbox.read("report.json").replaceAll(sandbox.cwd, "")));
  }
  const expected = {
    read: "é",
    list: ["b.txt"],
    stat: { kind: "file", size: 2, realPath: "/new/b.txt" },
    missing: [null, null],
    codes: ["ENOENT", "ENOENT", "ENOENT", "ENOENT", "EISDIR"],
    tooLarge: "refused",
    removed: null,
  };
  expect(reports).toMatchObject([expected, expected]);
});

test("an event whose handlers rewrite the input stays a command hook", async () => {
  const { plugins, result } = await buildProbe({ entry: fixture("rewrites.js") });
  expect(result.mod).toEqual({ name: "probe-mod", root: "mod", events: ["PostToolUse"] });
  const sandbox = createSandbox();
  const { told } = await runClaude({ sandbox, plugins, script: [bash("touch old-name")] });
  expect(told[1]).toContain("touch new-name, in the mod: true");
  expect([sandbox.exists("old-name"), sandbox.exists("new-name")]).toEqual([false, true]);
});

test("the mod is never written over another plugin", async () => {
  await expect(buildProbe({ inProcess: { modRoot: "." } })).rejects.toThrow("is the plugin probe. Choose another");
});
