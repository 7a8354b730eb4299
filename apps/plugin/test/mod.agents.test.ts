// Windows without Git Bash, as far as Linux can show it: the PowerShell tool, and hook commands that PowerShell runs.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runClaude } from "@reflexkit/hook-sdk/testing";
import { expect, test } from "vitest";
import { rule, stateOf } from "./support/guard.ts";
import { createProject, modDir, modes, pluginDir } from "./support/plugin.ts";

test.each(modes)("PowerShell's calls are checked, and it can run every hook: %s", async (mode) => {
  const sandbox = createProject({ settings: rule("never", { command: "touch", args: "never" }) });
  const copy = join(sandbox.root, "it's a $plugin");
  cpSync(pluginDir, copy, { recursive: true });
  const manifest = join(copy, "hooks/hooks.json");
  writeFileSync(manifest, readFileSync(manifest, "utf8").replaceAll('"type": "command",', '$& "shell": "powershell",'));

  const { results, told, events } = await runClaude({
    sandbox,
    mode,
    plugins: [copy, modDir],
    prompt: "Do it and reflect",
    script: ["touch never", "touch plain"].map((command) => ({ tool: "PowerShell", input: { command } })),
    allow: ["PowerShell"],
    env: { PATH: process.env.PATH, CLAUDE_CODE_USE_POWERSHELL_TOOL: "1", CODEX_REFLECTOR_ENABLED: "0" },
  });
  expect(results[0].text).toContain("[never] Heed never.");
  expect([sandbox.exists("never"), sandbox.exists("plain")]).toEqual([false, true]);
  expect(told.at(-1)).toContain("/reflex:reflect");
  expect(events.filter(({ subtype, exit_code }) => subtype === "hook_response" && exit_code > 0)).toEqual([]);
  expect((await stateOf(sandbox)).path).toBe(mode === "mods-off" ? "command" : "in-process");
});
