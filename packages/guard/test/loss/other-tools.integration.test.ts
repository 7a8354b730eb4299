import { afterAll, expect, test } from "vitest";
import { createHome, withGuard } from "./home.ts";

const home = createHome();
afterAll(home.remove);

test.each([
  ["Remove-Item -Recurse -Force ~/Documents", "ask files/delete-outside"],
  ["Remove-Item ~\\Documents\\*.pdf", "ask files/outside-file"],
  ["Get-ChildItem ~/Downloads | Remove-Item", "ask files/outside-file"],
  ["Remove-Item notes -Recurse", "ask files/unsaved-work"],
  ["Remove-Item src\\* -Recurse -Exclude util.ts", "ask files/unsaved-work"],
  ["gci src -Recurse -Filter *.ts | Remove-Item", "ask files/unsaved-work"],
  ["cmd /c rd /s /q notes", "ask files/unsaved-work"],
  ["cmd /c del /s *.pdf", "ask files/unsaved-work"],
  ["'PORT=1' | Set-Content .env", "ask files/secrets-or-database"],
  ["Copy-Item .env.example .env", "ask files/secrets-or-database"],
  ["del data\\app.db", "ask files/secrets-or-database"],
  ["git restore src/index.ts", "ask git/discard-changes"],
  ["Remove-Item -Recurse -Force node_modules, dist, docs", "run"],
  ["gci -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse", "run"],
  ["gci -Recurse | ? { $_.Extension -eq '.pyc' } | Remove-Item", "run"],
  ["Remove-Item * -Recurse -Include *.log, *.pyc", "run"],
  ["(gc .env) -replace '3000', '4000' | Set-Content .env", "run"],
  ["if (-not (Test-Path .env)) { Copy-Item .env.example .env }", "run"],
  ["Rename-Item notes archive", "run"],
])("in PowerShell, %s: %s", async (command, verdict) => {
  expect((await home.judge(command, "PowerShell")).verdict).toBe(verdict);
});

test("leaving a worktree asks before its work is discarded", async () => {
  const inWorktree = withGuard({ ...home, cwd: home.path(".claude/worktrees/login") });
  const exit = (input) => inWorktree.judge(input, "ExitWorktree");
  expect((await exit({ action: "remove", discard_changes: true })).verdict).toBe("ask git/discard-changes");
  expect((await exit({ action: "keep" })).verdict).toBe("run");
});
