// Every command here is harmless if it runs: it touches only files that the test made, by relative paths.
import { runClaude } from "@reflexkit/hook-sdk/testing";
import { execa } from "execa";
import { expect, test } from "vitest";
import { rule, stateOf } from "./support/guard.ts";
import { bash, createProject, modes, plugins } from "./support/plugin.ts";

const KEY = "k7Qm2Zr9Lw4Xv8Tb";
const env = { PATH: process.env.PATH, CODEX_REFLECTOR_ENABLED: "0" };
const powershell = (command) => ({ tool: "PowerShell", input: { command } });

const project = () =>
  createProject({
    settings: [rule("kept", { on: "write", path: "kept/**" }), rule("no-marker", { command: "touch", args: "marker" })],
    files: { ".env": `API_KEY=${KEY}\n`, "kept/a.txt": "a\n" },
  });

test.each(modes)("the rules apply to PowerShell: %s", async (mode) => {
  const sandbox = project();
  const stopped = [
    [powershell("Get-Content .env"), "secrets/env-file"],
    [powershell("gc -Path .\\.env | Select-String KEY"), "secrets/env-file"],
    [powershell("gci kept | % { Remove-Item $_.FullName }"), "kept"],
    [powershell("'b' | Set-Content kept/a.txt"), "kept"],
    [powershell("if (Test-Path kept) { & touch marker }"), "no-marker"],
    [bash("pwsh -NoProfile -c 'Get-Content .env'"), "secrets/env-file"],
  ];
  const { results } = await runClaude({
    sandbox,
    mode,
    plugins,
    script: [...stopped.map(([call]) => call), powershell("if (Test-Path .env) { 'Get-Content .env' > note.txt }")],
    allow: ["PowerShell", "Bash"],
    env: { ...env, CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" },
  });
  expect(results.map(({ text }) => /\[([\w/-]+)\]/.exec(text)?.[1])).toEqual([
    ...stopped.map(([, name]) => name),
    undefined,
  ]);
  expect(JSON.stringify(results)).not.toContain(KEY);
  expect([sandbox.read("kept/a.txt"), sandbox.exists("marker"), sandbox.exists("note.txt")]).toEqual([
    "a\n",
    false,
    true,
  ]);
  expect((await stateOf(sandbox)).decisions).toHaveLength(stopped.length);
});

test("zsh's own syntax hides nothing", async () => {
  const sandbox = project();
  const stopped = ["diff =(echo a) =(echo b); touch marker", "for f (kept/*.txt(N)) rm $f", "echo b >! kept/a.txt"];
  const { results } = await runClaude({
    sandbox,
    plugins,
    script: [...stopped, "for f (one two) touch $f"].map(bash),
    allow: ["Bash"],
    env: { ...env, SHELL: (await execa("which", ["zsh"])).stdout },
  });
  expect(results.map(({ text }) => /\[([\w-]+)\]/.exec(text)?.[1])).toEqual(["no-marker", "kept", "kept", undefined]);
  expect([sandbox.read("kept/a.txt"), sandbox.exists("marker"), sandbox.exists("two")]).toEqual(["a\n", false, true]);
});
