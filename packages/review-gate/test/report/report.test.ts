import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json" with { type: "json" };
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { toMarkdown } from "../../src/report/markdown.ts";
import { toSarif } from "../../src/report/sarif.ts";

const nothing = { verdict: "NOTHING", files: [], findings: [], remarks: [], notCovered: [], summary: "" };
const leak = {
  id: "f1",
  file: "src/my [id] é.ts",
  line: 3,
  severity: "high",
  problem: "It leaks.",
  fix: "Call `close()`.",
};
const failed = {
  ...nothing,
  verdict: "FAIL",
  files: [leak.file],
  summary: "One leak.",
  findings: [leak, { id: "f2", file: "/etc/a.ts", severity: "medium", problem: "See [it](x)." }],
  remarks: [{ file: "b.ts", severity: "low", problem: "A typo." }],
};
const failure = { kind: "quota", message: "Out of quota.", remedy: "Wait." };
const cut = { ...nothing, verdict: "UNCERTAIN", failure, notCovered: [{ path: ".env", reason: "withheld" }] };

test("every kind of review gives SARIF that fits the schema", () => {
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  for (const report of [nothing, failed, cut])
    expect([validate(toSarif(report)), validate.errors]).toEqual([true, null]);
  expect(validate({ ...toSarif(nothing), runs: [{}] })).toBe(false);
});

test("SARIF gives each finding a level and a place in the checkout", () => {
  const { results } = toSarif(failed).runs[0];
  const places = results.map(
    ({ locations: [{ physicalLocation: place }] }) => `${place.artifactLocation.uri}:${place.region.startLine}`,
  );
  expect(places).toEqual(["src/my%20%5Bid%5D%20%C3%A9.ts:3", "src/my%20%5Bid%5D%20%C3%A9.ts:1", "b.ts:1"]);
  expect(results.map(({ level, message }) => [level, message.text])).toEqual([
    ["error", "It leaks.\nFix: Call `close()`."],
    ["warning", "/etc/a.ts: See \\[it\\](x)."],
    ["note", "A typo."],
  ]);
});

test("an incomplete review is not shown as a clean one", () => {
  expect(toSarif(cut).runs[0].invocations).toMatchObject([
    {
      executionSuccessful: false,
      toolExecutionNotifications: [
        { message: { text: "Out of quota. Wait." } },
        { message: { text: "Not covered: .env (withheld)" } },
      ],
    },
  ]);
  expect(toMarkdown(cut)).toBe(
    "## Review: UNCERTAIN (0 files)\n\n**The review is incomplete.** Out of quota. Wait.\n\n### Not covered\n\n- `.env`: withheld",
  );
});

test("Markdown lists the findings, and their text cannot link, embed or mention", () => {
  const problem = "![x](https://example.test/a) <img> @ada\n# fixes #12 a*b";
  expect(
    toMarkdown({ ...failed, findings: [leak, { ...leak, file: "a`b", problem, fix: undefined }] }).split("\n\n"),
  ).toEqual([
    "## Review: FAIL (1 file)",
    "> One leak.",
    "### Findings",
    "- **high** `src/my [id] é.ts:3`: It leaks.\n  - Fix: Call `close()`.\n" +
      "- **high** `` a`b:3 ``: !\\[x\\](`https://example.test/a)` \\<img\\> `@ada` \\# fixes `#12` a\\*b",
    "### Remarks",
    "- **low** `b.ts`: A typo.",
    "This is a model's opinion. Check each point against the code.",
  ]);
});

test("Markdown stays within the size of a comment", () => {
  const findings = Array(500).fill({ ...leak, problem: "x".repeat(600) });
  const markdown = toMarkdown({ ...failed, findings, remarks: findings });
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toMatch(/- and \d+ more/);
});
