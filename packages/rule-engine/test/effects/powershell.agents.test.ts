// The real PowerShell only parses these commands. It runs none of them.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Budget } from "../../src/effects/limits.ts";
import { parseScript } from "../../src/powershell/parse-statements.ts";
import { Scanner } from "../../src/powershell/scanner.ts";

const LIST_COMMANDS = `
  using namespace System.Management.Automation.Language
  foreach ($text in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    $errors = $null
    $tree = [Parser]::ParseInput($text, [ref]$null, [ref]$errors)
    $commands = @($tree.FindAll({ $args[0] -is [CommandAst] }, $true) | ForEach-Object { $_.Extent.Text })
    ConvertTo-Json -Compress @{ text = $text; isValid = $errors.Count -eq 0; commands = $commands }
  }`;

function commandsIn(node) {
  if (typeof node !== "object" || !node) return [];
  return [...(node.head && node.args ? [node.source] : []), ...Object.values(node).flatMap(commandsIn)];
}

test("the parser finds the same commands as PowerShell's own", () => {
  const cases = readFileSync(new URL("../fixtures/rules/powershell.txt", import.meta.url), "utf8")
    .split("\n")
    .slice(1)
    .filter((line) => /^(?!## |Bash |mcp__)./.test(line))
    .map((line) => line.replaceAll("⏎", "\n"));
  const home = mkdtempSync(join(tmpdir(), "powershell-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const { stdout } = spawnSync("pwsh", ["-NoProfile", "-Command", LIST_COMMANDS], {
    input: JSON.stringify(cases),
    encoding: "utf8",
    env: { PATH: process.env.PATH, HOME: home, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" },
  });

  const parsed = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(parsed).toHaveLength(cases.length);
  for (const { text, isValid, commands } of parsed) {
    const scanner = new Scanner(text, new Budget(text.length));
    const found = commandsIn(parseScript(scanner));
    expect(scanner.error === undefined, text).toBe(isValid);
    if (isValid) expect(found.toSorted()).toEqual(commands.toSorted());
  }
});
