import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { shellCommand } from "../../src/build/mod-script.ts";
import { claudeCommand, createSandbox, runClaude } from "../../src/testing/index.ts";
import { bash, buildProbe, fixture, paths, pathWithoutNode } from "./support.ts";

test("the host accepts the build, and lists what the mod reads and writes", async () => {
  const plugin = await buildProbe();
  const { stdout } = await claudeCommand(plugin, ["plugin", "validate", plugin.cwd]);
  expect(stdout).toContain("env writes: HOOK_ANSWERS_PROBE");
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
  const plugin = await buildProbe({ entry: fixture("with-node.js"), inProcess: { entry: fixture("probe.js") } });
  const sandbox = createSandbox();
  const run = await runClaude({ sandbox, plugins: [plugin.cwd], script: [bash("touch noted")] });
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
    await runClaude({ sandbox, mode, env, plugins: [plugin.cwd], script: [bash("touch a")] });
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

test("without Node only a hook that fails closed fails, and scripts that are gone block nothing", async () => {
  const plugin = await buildProbe();
  const withoutNode = pathWithoutNode(plugin);
  const status = (failClosed, env) => {
    const entry = { event: "PreToolUse", lane: "wait", timeout: 5, failClosed };
    const { command } = shellCommand(entry, "dist/hooks.mjs", "dist", true);
    return spawnSync("/bin/sh", ["-c", command], { env: plugin.env({ CLAUDE_PLUGIN_ROOT: plugin.cwd, ...env }) })
      .status;
  };
  expect([status(false, { PATH: withoutNode }), status(true, { PATH: withoutNode })]).toEqual([0, 127]);
  expect(status(false, { CLAUDE_PLUGIN_ROOT: plugin.home })).toBe(1);
});
