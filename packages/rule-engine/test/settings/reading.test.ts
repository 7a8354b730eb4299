import { describe, expect, it } from "vitest";
import { formatProblem } from "../../src/index.ts";
import { fired, ownRules, PROJECT_FILE, policyWith, rule } from "../support.ts";

const RULE = JSON.stringify(rule({ command: "make" }));
const GOOD = rule({ name: "good", command: "good" });

describe("a file loads", () => {
  it.each([
    ["as an object", `{"rules": [${RULE}]}`],
    ["as a bare list", `[${RULE}]`],
    ["as one rule", RULE],
    ["as one rule under rules", `{"rules": ${RULE}}`],
    ["with $schema", `{"$schema": "./reflex.schema.json", "rules": [${RULE}]}`],
    ["with comments and trailing commas", `// a\n{"rules": [/* b */ ${RULE},], // c\n}`],
    ["with a BOM and CRLF", `\uFEFF{\r\n"rules": [${RULE}] // a\r\n}\r\n`],
    [
      "in any letter case",
      '{"Rules": [{"NAME": "mine", "On": "Bash", "Command": "make", "Action": "Reject ", "Message": "No."}]}',
    ],
    ["with nulls", JSON.stringify({ review: null, rules: [rule({ command: "make", description: null })] })],
  ])("%s", async (_, text) => {
    const policy = await policyWith(text);
    expect(policy.problems).toEqual([]);
    expect(await fired("make", policy)).toEqual(["mine"]);
  });

  it.each(["", "\uFEFF", " \n", "// nothing yet", "{}", "[]"])("when it holds only %j", async (text) => {
    const policy = await policyWith(text);
    expect([policy.problems, ownRules(policy)]).toEqual([[], []]);
  });
});

describe("a file is off", () => {
  it.each([
    ['{\n  "rules": []\n  "disable": []\n}', 3, 3, "A comma is missing before this."],
    ['\uFEFF{ "a" 1 }', 1, 7, "A colon is missing before this."],
    ['{\r\n "pattern": ".*\\.env"\r\n}', 2, 13, "A backslash in this text starts no JSON escape."],
    ["\n{ 'rules': [] }", 2, 3, "This is not valid JSON."],
    ["```json\n{}\n```", 1, 1, "This is the fence of a Markdown code block."],
    ['{ "rules": NaN }', 1, 12, "NaN is not valid JSON."],
    ['{ "rules": [', 1, 13, 'A "[" is never closed.'],
    ['{\u00a0"rules": [] }', 1, 2, "The character U+00A0 cannot stand here."],
    ["{}\n{}", 2, 1, "More follows the end of the settings."],
    ["{\0}\0", 1, 1, "It is not UTF-8 text."],
    ["7", 1, 1, "It contains neither settings nor rules."],
  ])("for %j", async (text, line, column, cause) => {
    expect((await policyWith(text)).problems).toMatchObject([
      { file: PROJECT_FILE, line, column, cause, off: "file", mayHideOptOut: true },
    ]);
  });

  it.each([
    ["It has more than 5000 rules.", () => Array(5001).fill(GOOD)],
    ["It is larger than 4 MB.", () => " ".repeat(4 * 2 ** 20 + 1)],
    ["It is nested too deeply.", () => "[".repeat(100_000)],
  ])("past a limit: %s", async (cause, make) => {
    const policy = await policyWith(make());
    expect([policy.problems, ownRules(policy)]).toMatchObject([[{ cause, off: "file" }], []]);
  });
});

describe("one bad rule is off, and the others hold", () => {
  it.each([
    [{ patern: "a" }, '"patern" is not a known key.', 'Did you mean "pattern"?'],
    [{ command: "a", action: undefined, acton: "ask" }, '"acton" is not a known key.', 'Did you mean "action"?'],
    [{ command: "a", unless: { flag: "-n" } }, '"flag" is not a known key.', 'Did you mean "flags"?'],
    [{ command: "a", action: "rejcet" }, '"action" cannot be "rejcet".', 'Did you mean "reject"?'],
    [{ command: "a", action: "deny" }, '"action" cannot be "deny".', 'Did you mean "reject"?'],
    [{ command: "a", action: 7 }, '"action" cannot be 7.', "Use one of reject, ask, pause, proceed."],
    [
      { command: "a", message: undefined },
      '"message" is missing.',
      "Add it. What the agent is told: say what to do instead.",
    ],
    [{ command: [] }, '"command" cannot be [].', "Give it an item, or remove it."],
    [{ command: " " }, '"command" cannot be " ".', "Give it some text."],
    [{ pattern: ["a"] }, '"pattern" cannot be ["a"].', "Give it text in quotes."],
    [{}, "There is no condition here.", 'Add "command", "path" or "pattern".'],
    [{ command: "a", unless: {} }, "There is no condition here.", 'Add "command", "path" or "pattern".'],
    [{ path: "!src" }, 'A glob cannot be negated with "!".', 'Put the exception under "unless".'],
    [{ args: "{a,b}".repeat(30) }, "The braces make more than 100 globs.", "Write it as a list of simpler globs."],
    [
      { pattern: "(a)\\1" },
      "The backreference \\1 cannot be run safely, because its time has no bound.",
      'Write the pattern without it, and put exceptions under "unless".',
    ],
  ])("for %j", async (fields, cause, remedy) => {
    const policy = await policyWith([rule(fields), GOOD]);
    expect(policy.problems).toMatchObject([{ cause, remedy, rule: "mine", off: "rule", mayHideOptOut: false }]);
    expect(ownRules(policy)).toEqual(["good"]);
  });

  it.each([
    ['"command": "b"', '"command" is given twice.'],
    ['"COMMAND": "b"', '"command" is given twice.'],
    ['"__proto__": { "polluted": true }', '"__proto__" is not a known key.'],
    ['"constructor": 1', '"constructor" is not a known key.'],
  ])("for a further %s", async (entry, cause) => {
    const policy = await policyWith(`[${RULE.slice(0, -1)},\n  ${entry}}, ${JSON.stringify(GOOD)}]`);
    expect(policy.problems).toMatchObject([{ line: 2, column: 3, cause }]);
    expect([ownRules(policy), {}.polluted]).toEqual([["good"], undefined]);
  });

  it("and its problem reads as one line", async () => {
    const [problem] = (await policyWith([rule({ command: "a", on: ["bash", "raed"] })])).problems;
    expect(formatProblem(problem)).toBe(
      `${PROJECT_FILE}:6:7: "on" cannot be "raed". Did you mean "read"? Rule "mine" is off until then.`,
    );
    expect(problem.suggestion).toBe("read");
  });
});

describe("a section", () => {
  it("is read as leniently as a rule", async () => {
    const { sources } = await policyWith({ Review: { MaxRounds: 2, effort: "High", ignore: "docs/**" } });
    expect(sources[0].sections).toEqual({ review: { maxRounds: 2, effort: "high", ignore: ["docs/**"] } });
  });

  it.each([
    [{ enabeld: false }, 5, '"enabeld" is not a known key.', 'Did you mean "enabled"?'],
    [{ enabled: "no" }, 16, '"enabled" cannot be "no".', "Give it true or false, without quotes."],
    [{ maxRounds: 0 }, 18, '"maxRounds" cannot be 0.', "Give it a value of at least 1."],
  ])("is off for %j, and the rest holds", async (review, column, cause, remedy) => {
    const policy = await policyWith({ review, reflect: { word: "ponder" }, rules: [GOOD] });
    expect(policy.problems).toMatchObject([{ line: 3, column, cause, remedy, section: "review", off: "section" }]);
    expect([policy.sources[0].sections, ownRules(policy)]).toEqual([{ reflect: { word: "ponder" } }, ["good"]]);
  });
});

it("names the built-in rule that was meant, and honours the rest of the list", async () => {
  const policy = await policyWith({ disable: ["force-push", "git/drop-stash"], enable: ["infar"] });
  expect(policy.problems.map(({ suggestion }) => suggestion)).toEqual(["git/force-push", "infra"]);
  expect(await fired("git stash drop", policy)).toEqual([]);
});

it("keeps both lists when rules is given twice", async () => {
  const policy = await policyWith(`{"rules": [${RULE}], "rules": [${JSON.stringify(GOOD)}]}`);
  expect([ownRules(policy), policy.problems]).toMatchObject([["mine", "good"], [{ cause: '"rules" is given twice.' }]]);
});

it.each([
  [[rule({ on: "read", pattern: "(" })], true],
  [[rule({ on: ["bash", "Read"], pattern: "(" })], true],
  [[rule({ on: "raed", pattern: "a" })], true],
  [[rule({ on: undefined, pattern: "a" })], true],
  [["text"], true],
  [[...Array(300).fill(rule({ pattern: "(" })), rule({ on: "read" })], true],
  [rule({ pattern: "a", review: { enabled: false } }), true],
  [{ review: false }, true],
  [{ reveiw: {} }, true],
  [{ rule: [] }, true],
  [[rule({ on: "write", pattern: "(" })], false],
  [{ reflect: { word: 7 } }, false],
  [{ disabel: [] }, false],
])("says whether the problem of file %# may hide an opt-out", async (settings, expected) => {
  const { problems } = await policyWith(settings);
  expect(problems).not.toEqual([]);
  expect(problems.some((problem) => problem.mayHideOptOut)).toBe(expected);
});
