import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseVerdict } from "../src/index.ts";

const findingsOf = (text: string) => parseVerdict(text).findings;
const leak = { file: "src/db.ts", line: 12, problem: "The cursor leaks.", fix: "Close it." };
const race = { file: "src/job.ts", line: 7, problem: "Two workers race.", fix: "Take the lock." };

test.each(
  Object.entries({
    JSON: JSON.stringify({ verdict: "FAIL", summary: "Two bugs.", findings: [leak, race] }),
    "fenced JSON with other names": `FAIL\n\`\`\`json\n{"issues":[
      {"path":"src/db.ts","lineNumber":"12","message":"The cursor leaks.","suggestion":"Close it.","severity":"high"},
      {"location":"src/job.ts:7-9","description":"Two workers race.","suggested_fix":"Take the lock."},]}\n\`\`\``,
    "nested JSON": `{"review":{"verdict":"FAIL","findings":[
      {"title":"The cursor leaks.","fix":"Close it.","code_location":{"absolute_file_path":"src/db.ts","line_range":{"start":12,"end":14}}},
      {"title":"src/job.ts:7: Two workers race.","file":null,"line":null,"fix":"Take the lock."}]}}`,
    "a table":
      "FAIL\n\n| File | Line | Problem | Fix |\n|---|---|---|---|\n| `src/db.ts` | 12 | The cursor leaks. | Close it. |\n| src/job.ts | L7 | Two workers race. | Take the lock. |",
    "a table of locations":
      "FAIL\n\nSeverity | Location | Issue | Suggested fix\n-|-|-|-\nhigh | src/db.ts:12 | The cursor leaks. | Close it.\nlow | src/job.ts line 7 | Two workers race. | Take the lock.",
    bullets:
      "FAIL\n- src/db.ts:12: The cursor leaks. Fix: Close it.\n- `src/job.ts:7` — Two workers race. **Fix:** Take the lock.",
    "a numbered list with nested fixes":
      "FAIL\nI found two bugs.\n\n1. **src/db.ts:12** - The cursor\n   leaks.\n   - Fix: Close it.\n2. `src/job.ts` (line 7): Two workers race.\n\n   Suggestion: Take the lock.\n\nThanks.",
    "bare lines":
      "FAIL\nsrc/db.ts:12:4: The cursor leaks.\nFix: Close it.\nsrc/job.ts#L7: Two workers race.\nFix: Take the lock.",
    "labelled lines":
      "Verdict: FAIL\n\nFile: src/db.ts\nLine: 12\nSeverity: high\nProblem: The cursor leaks.\nFix: Close it.\n\nFile: src/job.ts\nLine: 7\nProblem: Two workers race.\nFix: Take the lock.",
    "labelled bullets":
      "FAIL\n- **File:** src/db.ts:12\n- **Problem:** The cursor leaks.\n- **Fix:** Close it.\n- **File:** src/job.ts:7\n- **Problem:** Two workers race.\n- **Fix:** Take the lock.",
    YAML: "verdict: FAIL\nfindings:\n  - file: src/db.ts\n    line: 12\n    problem: The cursor leaks.\n    fix: Close it.\n  - file: src/job.ts\n    line: 7\n    problem: Two workers race.\n    fix: Take the lock.",
    "numbered headings":
      "## Verdict: FAIL\n## Findings\n### 1. The cursor leaks.\n**Location:** `src/db.ts:12`\n\n**Fix:**\nClose it.\n### 2. Two workers race.\n- File: src/job.ts:7\n- Fix: Take the lock.\n## Strengths\n- Good tests.",
    "a heading for each file":
      "FAIL\n### src/db.ts\n- Line 12: The cursor leaks. Fix: Close it.\n### `src/job.ts`\n- L7 - Two workers race. Fix: Take the lock.",
    "bold titles with italic labels":
      "FAIL\n1. **`src/db.ts:12` — The cursor leaks.**\n   *Fix*: Close it.\n2. **`src/job.ts:7` — Two workers race.**\n   *Mitigation*: Take the lock.",
    "numbered paragraphs":
      "FAIL\n## Findings\n**H1 — src/db.ts:12: The cursor leaks.**\n- **Fix**: Close it.\n\n**H2 — src/job.ts:7: Two workers race.** Fix: Take the lock.",
    "prose that a table sums up":
      "FAIL\n## Findings\n- src/db.ts:12: The cursor leaks. Fix: Close it.\n- src/job.ts:7: Two workers race. Fix: Take the lock.\n## Totals\n| Severity | Issue |\n|-|-|\n| High | A leak and a race |",
    links:
      "FAIL\n- [src/db.ts:12](/app/src/db.ts:12): The cursor leaks. Fix: Close it.\n- [src/job.ts:7](x) — Two workers race. Fix: Take the lock.",
    "a checklist":
      "FAIL\n- PASS: naming\n- Style: PASS\n- FAIL: src/db.ts:12: The cursor leaks. Fix: Close it.\n- FAIL: src/job.ts:7: Two workers race. Fix: Take the lock.",
  }),
)("findings are read from %s", (_, text) => {
  expect(findingsOf(text).map(({ severity: _, ...finding }) => finding)).toEqual([leak, race]);
});

const reports = readFileSync(new URL("fixtures/findings.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

test.each(reports.map((line) => JSON.parse(line)))("the findings of report %# are read", ({ text, findings }) => {
  expect(findingsOf(text)).toMatchObject(findings);
});

test("Codex's own format gives the place, the severity and the whole problem", () => {
  const text = "It loses rows.\n\nReview comment:\n\n- [P1] Read every page — /my app/a.ts:40-44\n  Only one is read.";
  expect(findingsOf(text)).toEqual([
    { file: "/my app/a.ts", line: 40, severity: "high", problem: "Read every page. Only one is read." },
  ]);
});

test.each([
  ['{"verdict":"FAIL","findings":[{"problem":"It leaks.","severity":"Critical"}]}', "high"],
  ['{"verdict":"FAIL","findings":[{"title":"It leaks.","priority":2}]}', "medium"],
  ["FAIL\n- **Nit:** It leaks.", "low"],
  ["FAIL\n1. **HIGH** — It leaks.", "high"],
  ["FAIL\n## Findings\n### Critical\nNone.\n### Warnings (should fix)\n#### W1. It leaks.", "medium"],
  ["FAIL\n## Checks\n- It builds.\n### [Minor] It leaks.", "low"],
  ["FAIL\n| Severity | Issue |\n|-|-|\n| Major | It leaks. |", "high"],
  ["FAIL\n## Findings\n### Major Finding 1: It leaks.", "high"],
  ["FAIL\n## Findings\n### [Minor] Finding 1: It leaks.", "low"],
  ["FAIL\n- It leaks.", undefined],
])("the severity in %j is %s", (text, severity) => {
  expect(findingsOf(text)).toEqual([{ severity, problem: "It leaks." }]);
});

test.each([
  ["FAIL", []],
  ["FAIL (2 issues)", []],
  ["**FAIL** — `user.name` can be null.", [{ problem: "`user.name` can be null." }]],
  ["Verdict (PASS or FAIL): FAIL - It leaks.", [{ problem: "It leaks." }]],
  ["FAIL\nPass the signal.\n\nIt outlives the page.", [{ problem: "Pass the signal. It outlives the page." }]],
  [
    "FAIL\nIn app.py on line 3, `res.json()` throws.",
    [{ file: "app.py", line: 3, problem: "In app.py on line 3, `res.json()` throws." }],
  ],
  [
    "FAIL: it breaks and/or hangs on Node.js, e.g. at https://a.example/b.js",
    [{ problem: "it breaks and/or hangs on Node.js, e.g. at https://a.example/b.js" }],
  ],
  ["FAIL: it calls db.example.com:5432 twice.", [{ problem: "it calls db.example.com:5432 twice." }]],
  [
    "FAIL\n- `my docs/план.md:2`: A **kwargs typo.",
    [{ file: "my docs/план.md", line: 2, problem: "A **kwargs typo." }],
  ],
  ["FAIL\n- C:\\app\\a.cs(4): It leaks.", [{ file: "C:\\app\\a.cs", line: 4, problem: "It leaks." }]],
  ["FAIL\n- It leaks.\n  Fix:\n  ```ts\n  close();\n  ```", [{ problem: "It leaks.", fix: "close();" }]],
  ["<verdict>FAIL</verdict><reason>It leaks.</reason>", [{ problem: "It leaks." }]],
  ['{"verdict":"FAIL","summary":"It leaks.","findings":[]}', [{ problem: "It leaks." }]],
  ['{"verdict":"FAIL","findings":["a.go:3: It leaks.",null,{}]}', [{ file: "a.go", line: 3, problem: "It leaks." }]],
  [
    '{"verdict":"FAIL","findings":[{"file":"app/[id]/a b.ts","line":-1,"problem":"\\u00e9\\n\\"x\\""}]}',
    [{ file: "app/[id]/a b.ts", problem: 'é\n"x"' }],
  ],
  ["FAIL\n## Findings\n- ✅ It builds.\n- ❌ It leaks.\n- None beyond that.", [{ problem: "It leaks." }]],
  ["FAIL\n- The L2 cache leaks (minor).", [{ severity: "low", problem: "The L2 cache leaks (minor)." }]],
  ["FAIL\n### Issue: It leaks.\nFile: a.ts:1\nFile: b.ts:2", [{ file: "a.ts", line: 1, problem: "It leaks." }]],
  ["PASS\n- Input is validated.", []],
  ["PASS\n\nFindings:\n- None.", []],
  ["PASS\n\nMinor issues:\n- A typo.", [{ severity: "low", problem: "A typo." }]],
  ['{"verdict":"PASS","summary":"Fine.","findings":[]}', []],
])("the findings of %j are %j", (text, findings) => {
  expect(findingsOf(text)).toEqual(findings);
});
