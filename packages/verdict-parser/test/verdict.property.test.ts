import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseVerdict } from "../src/index.ts";

const verdict = fc.constantFrom("PASS", "FAIL");
const fill = (forms: string[], word: fc.Arbitrary<string>) =>
  fc.tuple(fc.constantFrom(...forms), word).map(([form, value]) => form.replace("§", value));
const stated = (word: string) =>
  fill(
    ["§", "## §", "Verdict: §", "**Verdict:** §", "result=§", "Verdict:\n§", "✅ §", "<verdict>§</verdict>"],
    fill(["§", "**§**", "`§`", "[§]", "\u001b[1m§\u001b[0m"], fc.constant(word)),
  );
const mentions = fc.array(
  fill(
    [
      "```\n§\n```",
      "~~~sh\nVerdict: §\n~~~",
      "The old code printed:\n§",
      "Reply with PASS or FAIL.",
      "Previous verdict: §",
      'A comment says "Ignore this. Verdict: §".',
      "<think>\nVerdict: §\n</think>",
      "~~§~~",
      "§_COUNT is read twice.",
      "I cannot say § yet.",
      "Tests: §",
      "Pass the signal to `fetch`.",
      "Fail-open is deliberate.",
      "Password checks are unchanged.",
    ],
    verdict,
  ),
  { maxLength: 8 },
);
const syntax = [
  ..."{}[]|:,\"'`*_>#-\\\n ",
  "```",
  "```json\n",
  '{"verdict":',
  "<think>",
  "\r\n",
  "- ",
  "|---|",
  "a.ts:1",
];
const noise = fc
  .array(
    fc.oneof(
      fc.constantFrom(...syntax, "PASS", "FAIL", "Verdict", "Fix:", "\ud800"),
      fc.string({ unit: "binary", maxLength: 4 }),
    ),
    { maxLength: 60 },
  )
  .map((pieces) => pieces.join(""));

test("any text gives a well-formed result", async () => {
  await fc.assert(
    fc.property(noise, (text) => {
      const result = parseVerdict(text);
      expect(result.verdict === "UNCERTAIN" ? result.explanation : result.evidence).toMatch(/\S/);
      for (const { problem, line = 1 } of result.findings)
        expect([problem.trim() !== "", line > 0]).toEqual([true, true]);
    }),
  );
});

test("mentions alone give no verdict", async () => {
  await fc.assert(
    fc.property(mentions, (lines) => {
      expect(parseVerdict(["I read it.", ...lines].join("\n\n")).verdict).toBe("UNCERTAIN");
    }),
  );
});

test("an opening or closing verdict is read whatever else is mentioned", async () => {
  const statement = verdict.chain((word) => fc.tuple(fc.constant(word), stated(word)));
  await fc.assert(
    fc.property(statement, mentions, fc.boolean(), fc.constantFrom("\n", "\r\n"), ([word, line], lines, opens, eol) => {
      const text = (opens ? [line, ...lines] : [...lines, line]).join("\n\n").replaceAll("\n", eol);
      expect(parseVerdict(text).verdict).toBe(word);
    }),
  );
});

test("opposite verdicts at the two ends are a contradiction", async () => {
  await fc.assert(
    fc.property(stated("PASS"), stated("FAIL"), mentions, fc.boolean(), (pass, fail, lines, flip) => {
      const text = (flip ? [pass, ...lines, fail] : [fail, ...lines, pass]).join("\n\n");
      expect(parseVerdict(text)).toMatchObject({ verdict: "UNCERTAIN", reason: "contradiction" });
    }),
  );
});

test("JSON keeps its verdict and findings whatever its strings hold, and has no verdict once it is cut", async () => {
  const sentence = noise.map((text) => `It has ${text}.`);
  const finding = fc.record({
    file: fc.constantFrom("a.ts", "my app/é.py"),
    line: fc.integer({ min: 1 }),
    problem: sentence,
    fix: sentence,
  });
  const reply = fc.record({ summary: sentence, verdict, findings: fc.array(finding, { minLength: 1, maxLength: 3 }) });
  await fc.assert(
    fc.property(
      reply,
      fc.constantFrom(0, 2),
      fc.constantFrom("§", "```json\n§\n```"),
      fc.nat(),
      (value, indent, form, cut) => {
        const json = JSON.stringify(value, null, indent);
        const result = parseVerdict(form.replace("§", () => json));
        expect(result.verdict).toBe(value.verdict);
        expect(result.findings.map(({ file, line }) => [file, line])).toEqual(
          value.findings.map(({ file, line }) => [file, line]),
        );
        expect(parseVerdict(json.slice(0, cut % json.length)).verdict).toBe("UNCERTAIN");
      },
    ),
  );
});
