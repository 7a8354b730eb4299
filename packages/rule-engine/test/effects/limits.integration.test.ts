import { describe, expect, test } from "vitest";
import { analyse, touched } from "./support.ts";

describe("limits", () => {
  const MB = 1024 * 1024;
  const nest = (levels: number, open: string, close: string) => `${open.repeat(levels)}rm a${close.repeat(levels)}`;

  test("a syntax error is reported, and what was parsed is kept", async () => {
    expect((await analyse('rm a; echo "b')).incomplete).toBe("it has a syntax error (unterminated double quote)");
    expect(await touched('rm a; echo "b')).toEqual(["delete /home/dev/app/a"]);
  });

  test.each([
    ["many commands", "echo a b c;"],
    ["many pipes", "echo a | cat;"],
    ["many variables", "x=$HOME/a;"],
    ["many branches", "if a; then x=1; fi;"],
  ])("1 MB of %s is followed to its end", async (_, piece) => {
    const { effects, limit } = await analyse(`${piece.repeat((MB - 4) / piece.length)}rm a`);
    expect({ limit, last: effects.at(-1)?.kind }).toEqual({ limit: undefined, last: "delete" });
  });

  test.each([
    ["commands", "git add a b c d; "],
    ["branches", "if ($a) { $b = 1 };"],
  ])("1 MB of PowerShell %s is followed to its end", async (_, piece) => {
    const command = `${piece.repeat((MB - 5) / piece.length)};rm z`;
    expect(await touched({ tool: "PowerShell", input: { command } })).toContain("delete /home/dev/app/z");
  });

  test("a longer command is past the limit", async () => {
    expect((await analyse("a".repeat(MB + 1))).limit).toBe("The command is longer than the limit of 1 MB.");
  });

  test.each([
    ["( ", " )"],
    ["echo $(", ")"],
    ["if a; then ", "; fi"],
    ["sudo ", ""],
    ["eval ", ""],
  ])("%j is followed for 64 levels and no further", async (open, close) => {
    expect(await touched(nest(64, open, close))).toEqual(["delete /home/dev/app/a"]);
    for (const levels of [65, 5000]) {
      const { limit } = await analyse(nest(levels, open, close));
      expect(limit).toBe("The command nests deeper than the limit of 64 levels.");
    }
  });

  test.each([
    ["braces", `echo ${"{a,b}".repeat(40)}`],
    ["a variable", `x=ab;${"x=$x$x;".repeat(40)}`],
    ["functions", `${Array.from({ length: 40 }, (_, n) => `f${n}() { f${n + 1}; f${n + 1}; };`).join("")} f0`],
  ])("doubling %s forty times is past the limit", async (_, command) => {
    expect((await analyse(command)).limit).toBe("The command expands past the limit of 4 MB or 150 times its length.");
  });

  test.each([
    ["a function that calls itself", "f() { f | f; }; f"],
    [
      "a variable that grows in many branches",
      'if a; then x="$x -a"; fi; if b; then x="$x -b"; fi; tool $x;'.repeat(30),
    ],
    ["a long sequence", "for i in {1..100000}; do touch f$i; done"],
    ["nested loops", `${"for i in a b c d e f g h; do ".repeat(12)}echo $i${"; done".repeat(12)}`],
    ["a glob of many stars", `cat ${"*e".repeat(200)}x`],
  ])("%s is within the limits", async (_, command) => {
    const { limit, incomplete } = await analyse(command);
    expect({ limit, incomplete }).toEqual({ limit: undefined, incomplete: undefined });
  });
});
