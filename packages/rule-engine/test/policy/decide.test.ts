import { describe, expect, it } from "vitest";
import { decide, isReadRejected } from "../../src/index.ts";
import { APP, bash, PROJECT_FILE, policyWith, read, rule, write } from "../support.ts";

describe("a decision", () => {
  it("has no action when nothing matches", async () => {
    expect(await decide(read("a.ts"), await policyWith())).toMatchObject({
      action: undefined,
      message: "",
      matches: [],
      effects: [{ kind: "tool" }, { kind: "read", path: `${APP}/a.ts` }],
    });
  });

  it("says which rule fired, where it is defined and on what, as plain data", async () => {
    const decision = await decide(bash("ls && make ship"), await policyWith([rule({ command: "make" })]));
    expect(decision.matches).toEqual([
      {
        rule: "mine",
        action: "reject",
        message: "[mine] No.",
        matched: "make ship",
        effect: decision.effects[2],
        source: { scope: "project", file: PROJECT_FILE, line: 2, column: 3 },
      },
    ]);
    expect(JSON.parse(JSON.stringify(decision))).toEqual(decision);
  });

  it.each([1, 2, 3, 4])("takes the strictest of %i actions, and lists every match", async (count) => {
    const actions = ["proceed", "pause", "ask", "reject"].slice(0, count);
    const policy = await policyWith(actions.map((action) => rule({ name: action, action, command: "make" })));
    const { action, message, matches } = await decide(bash("make"), policy);
    expect([action, message]).toEqual([actions.at(-1), `[${actions.at(-1)}] No.`]);
    expect(matches.map((match) => match.action)).toEqual(actions.toReversed());
  });

  it.each([
    ["make (\\w+) (?P<where>\\w+)", "\\1 to \\g<where>, \\g<2>", "make ship prod", "ship to prod, prod"],
    ["make( -j)?(.*)", "<\\1><\\g<0>>", "make all", "<><make all>"],
    [
      "make (.*)",
      "Not \\1; see \\2 and \\g<x> in C:\\new",
      "make '$& \\1'",
      "Not '$& \\1'; see \\2 and \\g<x> in C:\\new",
    ],
    ["make (.*)", "\\1", "ls; make all", "all"],
    ["make (.*)", "\\1", `make ${"a".repeat(600)}`, `${"a".repeat(500)}…`],
  ])("fills the captures of %s into %s", async (pattern, message, command, expected) => {
    const decision = await decide(bash(command), await policyWith(rule({ pattern, message })));
    expect(decision.message).toBe(`[mine] ${expected}`);
  });

  it("refuses a command past a limit, and names it", async () => {
    const refusal = "The command is longer than the limit of 1 MB.";
    const decision = await decide(bash("a".repeat(2 ** 20 + 1)), await policyWith());
    expect(decision).toMatchObject({ action: "reject", refusal, message: refusal, matches: [] });
  });

  it("finishes patterns and globs that would stall a backtracking engine", async () => {
    const policy = await policyWith([
      rule({ pattern: "(a+)+\\d" }),
      rule({ pattern: ".*a.*a.*a.*(?!.*a)\\d" }),
      rule({ command: "*a*a*a*a*a*a*[0-9]" }),
      rule({ on: "read", path: "**/*a*a*a*a*a*a*[0-9]" }),
    ]);
    expect((await decide(bash("a".repeat(100_000)), policy)).matches).toEqual([]);
    expect((await decide(read("a".repeat(4000)), policy)).matches).toEqual([]);
  });

  it.each([{ pattern: "(?:.*a){2000}\\d" }, { pattern: "a.*", unless: { pattern: "(?:.*a){2000}\\d" } }])(
    "counts a match that was cut short as a match: %j",
    async (conditions) => {
      const { matches } = await decide(bash("a".repeat(500_000)), await policyWith(rule(conditions)));
      expect(matches).toMatchObject([{ rule: "mine", cutShort: true, message: expect.stringContaining("too large") }]);
    },
  );

  it("lets a 10 MB write pass rules on its content", async () => {
    const rules = Array.from({ length: 10 }, (_, index) =>
      rule({ on: "write", content: `(?i)\\bsecret${index}\\s*=` }),
    );
    expect((await decide(write("a", "const a = 1;\n".repeat(800_000)), await policyWith(rules))).matches).toEqual([]);
  });

  it("picks the one rule of 5,000 that fires at the end of a long command", async () => {
    const rules = Array.from({ length: 5000 }, (_, index) =>
      rule({ name: `r${index}`, pattern: `.*Ship ${index};.*` }),
    );
    const { matches } = await decide(bash(`echo ${"word ".repeat(40_000)}; Ship 4321;`), await policyWith(rules));
    expect(matches.map((match) => [match.rule, match.cutShort])).toEqual([["r4321", undefined]]);
  });

  it.each([null, undefined, 7, { command: 7 }])("refuses the input %j, which it cannot read", async (input) => {
    expect(await decide({ tool: "Bash", input }, await policyWith())).toMatchObject({
      action: "reject",
      refusal: 'The input of Bash cannot be checked, because it has no text in "command".',
    });
  });
});

describe("a call's identity", async () => {
  const policy = await policyWith();
  const identities = async (...calls) =>
    new Set(await Promise.all(calls.map(async (call) => (await decide(call, policy)).identity))).size;

  it("ignores the description, the timeout and the order of keys", async () => {
    const reworded = { tool: "Bash", input: { description: "Again", timeout: 9, command: "make" } };
    expect(await identities(bash("make"), reworded)).toBe(1);
    expect(
      await identities({ tool: "T", input: { a: { b: 1, c: 2 } } }, { tool: "T", input: { a: { c: 2, b: 1 } } }),
    ).toBe(1);
  });

  it("ignores how a file's path is written", async () => {
    expect(await identities(write("a.ts"), write(`${APP}/src/../a.ts`))).toBe(1);
  });

  it("tells apart calls that do different things", async () => {
    const issue = (description) => ({ tool: "mcp__tracker__create", input: { description } });
    expect(
      await identities(bash("a"), bash("b"), write("a", "1"), write("a", "2"), read("a"), issue("x"), issue("y")),
    ).toBe(7);
  });
});

describe("isReadRejected", async () => {
  const rules = [
    rule({ on: "read", path: "private" }),
    rule({ on: "read", path: "asked", action: "ask" }),
    rule({ on: "write", path: "frozen" }),
    rule({ on: "tool", pattern: "Read" }),
  ];
  const policy = await policyWith(
    { rules, disable: ["secrets"] },
    { tree: { [`${APP}/.env`]: "", [`${APP}/link`]: { link: ".env" } } },
  );

  it.each([
    ["private/a.ts", true],
    [`${APP}/.env`, true],
    ["link", true],
    [".env.example", false],
    ["asked", false],
    ["frozen", false],
  ])("gives for %s: %s", async (path, expected) => expect(await isReadRejected(path, policy)).toBe(expected));
});
