import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { defaultWords, parseVerdict } from "../src/index.ts";

const replies = readFileSync(new URL("fixtures/replies.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(replies)("the $kind reply $id is $expect", ({ text, expect: verdict }) => {
  expect(parseVerdict(text).verdict).toBe(verdict);
});

test("a verdict comes with the line that states it and with its findings", () => {
  expect(parseVerdict("**Verdict:** FAIL\nThe lock is never released.")).toEqual({
    verdict: "FAIL",
    evidence: "**Verdict:** FAIL",
    findings: [{ problem: "The lock is never released." }],
  });
});

test("long evidence is shortened between whole characters", () => {
  expect(parseVerdict(`PASS:  ${"𝒳".repeat(200)}`)).toMatchObject({ evidence: `PASS:  ${"𝒳".repeat(96)}…` });
});

test.each([
  [" \n", "empty", "The reply is empty."],
  ["Send the diff.", "no-verdict", "The reply states no verdict."],
  ["Verdict: UNCERTAIN", "declared", "The reviewer could not decide: Verdict: UNCERTAIN"],
  ["PASS\nFAIL", "contradiction", "The reply contradicts itself: PASS / FAIL"],
  ["PASS, unless x is null", "hedged", "The verdict is hedged or conditional: PASS, unless x is null"],
  ['{"verdict":"PASS","findings":[', "cut-off", "The reply's JSON is cut off or malformed."],
])("%j is UNCERTAIN for the reason %s", (text, reason, explanation) => {
  expect(parseVerdict(text)).toEqual({ verdict: "UNCERTAIN", reason, explanation, findings: [] });
});

test("a reply is read up to a million characters", () => {
  const text = "PASS\n".padEnd(1_000_000, "x");
  expect(parseVerdict(text).verdict).toBe("PASS");
  expect(parseVerdict(`${text}x`)).toMatchObject({ verdict: "UNCERTAIN", reason: "too-long" });
});

test("JSON that is nested too deeply is malformed", () => {
  const text = `{"verdict":"PASS","a":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  expect(parseVerdict(text)).toMatchObject({ verdict: "UNCERTAIN", reason: "cut-off" });
});

test("a bare word counts in the first five non-empty lines, and not in the middle", () => {
  const at = (line: number) => parseVerdict(`${"A note.\n\n".repeat(line - 1)}FAIL${"\n\nA note.".repeat(5)}`).verdict;
  expect([at(5), at(6)]).toEqual(["FAIL", "UNCERTAIN"]);
});

test("something other than a string is refused", () => {
  expect(() => parseVerdict(undefined as never)).toThrow("parseVerdict needs the reply as a string, not undefined.");
});

describe("configured words", () => {
  const words = { pass: ["bestanden", "+1", "通过"], fail: ["nicht bestanden", "a.b"], keys: ["Ergebnis"] };

  test.each([
    ["Ergebnis: BESTANDEN", "PASS"],
    ["Ergebnis: nicht bestanden", "FAIL"],
    ['{"ergebnis":"nicht_bestanden"}', "FAIL"],
    ["通过。", "PASS"],
    ["+1", "PASS"],
    ["axb", "UNCERTAIN"],
    ["PASS", "UNCERTAIN"],
    ["Verdict: bestanden", "UNCERTAIN"],
  ])("replace the defaults, so %j is %s", (text, verdict) => {
    expect(parseVerdict(text, { words }).verdict).toBe(verdict);
  });

  test("can extend the defaults", () => {
    const options = { words: { fail: [...defaultWords.fail, "no-go"] } };
    expect(["NO-GO", "FAIL", "PASS"].map((text) => parseVerdict(text, options).verdict)).toEqual([
      "FAIL",
      "FAIL",
      "PASS",
    ]);
  });

  test("can be none", () => {
    expect(parseVerdict("Verdict: PASS", { words: { pass: [], keys: [] } }).verdict).toBe("UNCERTAIN");
  });

  test("are refused when empty or ambiguous", () => {
    expect(() => parseVerdict("", { words: { pass: [" "] } })).toThrow(
      "words.pass must be a list of non-empty strings.",
    );
    expect(() => parseVerdict("", { words: { fail: ["OK"] } })).toThrow('"ok" cannot mean both PASS and FAIL.');
  });
});
