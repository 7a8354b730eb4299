import { expect, test } from "vitest";
import { claudeCommand, runClaude } from "../src/testing/index.ts";
import { bash, hookModule, project } from "./support/project.ts";

test("init, test and build give a hook that the real host obeys", async () => {
  const sandbox = project({ "package.json": '{ "name": "mine" }' }, { esbuild: true });
  expect(sandbox.cli("init").stdout).toContain("Kept    package.json");
  expect(sandbox.read("package.json")).toBe('{ "name": "mine" }');
  expect(sandbox.cli("test")).toMatchObject({ status: 0, stdout: expect.stringContaining("pass 2") });

  sandbox.write({ "hooks/index.mts": sandbox.read("hooks/index.mts").replace('"sudo "', '"touch "') });
  expect(sandbox.cli("test")).toMatchObject({ status: 1, stdout: expect.stringContaining("fail 1") });
  expect(sandbox.cli("build").stdout).toBe(
    ".claude/hooks/hooks.mjs is registered in .claude/settings.json for PreToolUse.\n",
  );
  const { told } = await runClaude({ sandbox, script: [bash("touch marker")] });
  expect(told[1]).toContain("Ask me to run that myself.");
});

test("with --plugin and --in-process, the result is two plugins that Claude Code finds valid", async () => {
  const sandbox = project({}, { esbuild: true, name: "My Hooks" });
  sandbox.cli("init", "--plugin");
  const { stdout } = sandbox.cli("build", "--plugin", "--in-process");
  expect(stdout).toContain("The plugin my-hooks-mod in mod answers PreToolUse inside Claude Code.");
  expect(await claudeCommand(sandbox, ["plugin", "validate", "mod"])).toMatchObject({ code: 0 });
  expect(JSON.parse(sandbox.read(".claude-plugin/plugin.json")).name).toBe("my-hooks");
  expect(await claudeCommand(sandbox, ["plugin", "validate", "."])).toMatchObject({ code: 0 });
});

test("--no-bundle needs no esbuild, and --print writes nothing", () => {
  const { cli, exists } = project({ "my hook.mjs": hookModule(`await serve(createHooks().on("Stop", () => {}));`) });
  const { hooks } = JSON.parse(cli("build", "my hook.mjs", "--no-bundle", "--print").stdout);
  expect(hooks.Stop[0].hooks[0].command).toBe('node "${CLAUDE_PROJECT_DIR}/my hook.mjs" --lane=wait');
  expect(exists(".claude")).toBe(false);
});

test.each([
  [["build", "hook.mjs"], "This needs esbuild. Run: npm install --save-dev esbuild"],
  [["build"], "hooks/index.mts does not exist."],
  [["bulid"], 'There is no command "bulid". See --help.'],
  [["build", "--plug"], "Unknown option '--plug'"],
])("%j fails with its cause", (args, message) => {
  const { status, stderr } = project({ "hook.mjs": "" }).cli(...args);
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});
