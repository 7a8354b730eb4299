import { readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { bashInput } from "../../../packages/guard/test/support.ts";
import { hostFor, rule } from "./support/guard.ts";
import { createProject, dataFolder, pluginDir } from "./support/plugin.ts";

test("the command hook's cache of the settings follows edits, and survives damage", async () => {
  const sandbox = createProject({ settings: rule("one", { pattern: "make" }) });
  const reason = async () => {
    const { stdout } = await execa("node", [join(pluginDir, "dist/in-process/hooks.cjs")], {
      input: JSON.stringify(bashInput(sandbox, "make")),
      env: { ...hostFor(sandbox).env, CLAUDE_PLUGIN_ROOT: pluginDir, CLAUDE_PROJECT_DIR: sandbox.cwd },
      extendEnv: false,
    });
    return JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason.split("\n")[0];
  };
  expect([await reason(), await reason()]).toEqual(["[one] Heed one.", "[one] Heed one."]);
  sandbox.write({ ".reflex/reflex.json": JSON.stringify(rule("two", { pattern: "make" })) });
  expect(await reason()).toBe("[two] Heed two.");
  const folder = join(dataFolder(sandbox), "settings-cache");
  const entry = join(folder, readdirSync(folder)[0]);
  sandbox.write({ [entry]: sandbox.read(entry).slice(0, -20) });
  expect(await reason()).toBe("[two] Heed two.");
});
