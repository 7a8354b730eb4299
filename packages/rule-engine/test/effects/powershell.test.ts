import * as fc from "fast-check";
import { expect, test } from "vitest";
import { memoryFiles } from "../../src/files.ts";
import { effectsOf } from "../../src/tools/effects-of.ts";
import { files, touched, workspace } from "./support.ts";

const APP = "/home/dev/app";
const call = (command: string) => ({ tool: "PowerShell", input: { command } });
const analyse = (command: string) => effectsOf(call(command), workspace, files);

test.each([
  ["'x' | Set-Content a", { change: "overwrite", content: "x\n" }],
  ["Add-Content -Value x -Path a", { change: "append", content: "x\n" }],
  ["'x' | Out-File a -Append", { change: "append" }],
  ["npm test *> a", { change: "overwrite" }],
  ["Clear-Content a", { change: "overwrite", content: "" }],
  ["(Get-Content a) -replace 'x', 'y' | Set-Content a", { change: "edit", content: "…y…\n" }],
  ["New-Item a", { change: "create" }],
  ["Copy-Item b a", { change: "overwrite", from: [`${APP}/b`] }],
  ["if (!(Test-Path a)) { Copy-Item b a }", { change: "create" }],
  ["Move-Item b a", { change: "create" }],
  ["Move-Item b a -Force", { change: "overwrite" }],
  ["Remove-Item a -Recurse:$false", { change: "remove", recursive: false }],
])("%j changes a file", async (command, expected) => {
  expect((await analyse(command)).effects.find((effect) => effect.path === `${APP}/a`)).toMatchObject(expected);
});

test("a cmdlet is a run under its full name, and one of the Unix program that does the same", async () => {
  expect((await analyse("ri -rec dist")).effects.slice(1, 3)).toMatchObject([
    { program: "Remove-Item", argv: ["Remove-Item", "-Recurse", "dist"], source: "ri -rec dist" },
    { program: "rm", flags: expect.arrayContaining(["--recursive"]) },
  ]);
});

test.each([
  ["check && last", true],
  ["check; if ($?) { last }", true],
  ["check | Select-Object -Last 5; if ($LASTEXITCODE -ne 0) { exit 1 }; last", true],
  ["check; if (-not $?) { throw 'failed' }; last", true],
  ["check; last", false],
  ["check || last", false],
  ["if (check) { last }", false],
  ["if ($a) { check }; if ($LASTEXITCODE -eq 0) { last }", false],
])("in %j, the last command needs the check to pass: %s", async (command, needs) => {
  const { effects } = await analyse(command);
  const { after = [] } = effects.findLast((effect) => effect.program === "last");
  expect(after.some((index) => effects[index].program === "check")).toBe(needs);
});

test("`$env:` sets the environment of later commands", async () => {
  expect((await analyse("$env:CI = 1; npm test")).effects[1]).toMatchObject({ env: { CI: "1" }, proven: true });
});

test.each([
  ["rm -r -fo .\\dist\\", ["delete -r C:/Users/dev/app/dist"]],
  ["Remove-Item \\Users\\dev -Recurse", ["delete -r C:/Users/dev"]],
  ["gc $env:LOCALAPPDATA\\a, d:\\b", ["read C:/Users/dev/AppData/Local/a", "read D:/b"]],
  ["gc *", ["read C:/Users/dev/app/.env"]],
  ['cmd /c rmdir /s /q "D:\\My Files"', ["delete -r D:/My Files"]],
  ['cmd /c "cd /d %USERPROFILE% && del a 2>nul & echo b> c"', ["delete C:/Users/dev/a", "write C:/Users/dev/c"]],
  // A backslash escapes no quote in PowerShell, so cmd is also given a lone backslash: the root of the drive.
  ['$d = "C:\\x"; cmd.exe /d /c "rd /s /q \\"\\\\?\\$d\\""', ["delete -r C:/", "delete -r C:/x"]],
])("on Windows, %j", async (command, expected) => {
  const root = "C:\\Users\\dev\\app";
  const windows = { cwd: root, root, home: "C:\\Users\\dev", temp: ["C:\\Temp"], caseSensitive: false };
  expect(await touched(call(command), windows, memoryFiles({ [`${root}\\.env`]: "" }))).toEqual(expected);
});

test.each(["(", "{", '"$(', "@{a=", "$a = ", "$a.b(", "if (1) {"])(
  "nesting %j without end is refused",
  async (opener) => {
    expect((await analyse(`$a = ${opener.repeat(5000)}`)).limit).toBe(
      "The command nests deeper than the limit of 64 levels.",
    );
  },
);

test("no text makes the analysis fail, or leaves an internal placeholder in an effect", async () => {
  const pieces = `( ) { } [ ] @( @{ $( " ' @" "@ \` | && || ; , = + . :: > & # <# #> $a $_ $env:A @a -Path -r -f --% * a 1 if else foreach in switch try catch function param exit gc gci rm cp sls iex % ? cmd /c pwsh -c`;
  const soup = fc.array(fc.constantFrom(...pieces.split(" "), " ", " ", " ", "\n"), { maxLength: 30, size: "max" });
  await fc.assert(
    fc.asyncProperty(soup, fc.constantFrom("", " "), async (words, gap) => {
      const { effects, limit, incomplete = "syntax error" } = await analyse(words.join(gap));
      expect(limit).toBeUndefined();
      expect(incomplete).toMatch(/syntax error|partly known|wildcard folders/);
      expect(JSON.stringify(effects)).not.toMatch(/[\uFDD0-\uFDEF]/);
    }),
  );
});
