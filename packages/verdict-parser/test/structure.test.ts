import { expect, test } from "vitest";
import { parseVerdict } from "../src/index.ts";

const filler = "\n\nA note.".repeat(6);
const outcomeOf = (text) => {
  const result = parseVerdict(text);
  return result.reason ?? result.verdict;
};

test.each([
  ["the whole outranks a part that passes", "VERDICT: NO-GO\n\n## Docs\nVerdict: APPROVE", "FAIL"],
  ["the whole outranks a rejected finding", `Verdict: PASS${filler}\n## Finding 1\nVerdict: REJECTED${filler}`, "PASS"],
  [
    "a closing FAIL contradicts a PASS",
    `Verdict: PASS${filler}\n## Findings\nIt leaks.\n\nVerdict: FAIL`,
    "contradiction",
  ],
  [
    "a failed aspect contradicts a PASS",
    `Spec verdict: PASS${filler}\n\nQuality verdict: FAIL${filler}`,
    "contradiction",
  ],
  ["a later round is about the whole", `Verdict: PASS${filler}\n## Round 2\nVerdict: FAIL${filler}`, "contradiction"],
  ["an earlier review is not counted", "Verdict: PASS\n\n## Previous review\nVerdict: FAIL", "PASS"],
  [
    "parts that pass are no verdict",
    `## Style\nVerdict: PASS\n## Docs\nVerdict: PASS\n## Logic${filler}`,
    "no-verdict",
  ],
  ["a lone verdict in a section counts", `# Report\n## Hand-over\nVerdict: PASS${filler}`, "PASS"],
  ["one in a subsection does not", `# Report\n## Cases\n### Empty list\nVerdict: PASS${filler}`, "no-verdict"],
  ["an unknown word blocks a PASS", "VERDICT: SEND BACK\n\nVerdict: APPROVE", "no-verdict"],
  ["an unknown word in JSON too", '{"verdict":"meh","status":"passed"}', "no-verdict"],
  ["free words block a part's PASS", "Verdict: Back to the drawing board\n\n## Docs\nVerdict: APPROVE", "no-verdict"],
  ["free words leave the whole's PASS", "Verdict: PASS\n\n## Verdict\nThis is a solid piece of work.", "PASS"],
  ["a report's head may be long", `# Report${"\nOwner: Ada".repeat(6)}\nStatus: APPROVED\n## Notes${filler}`, "PASS"],
  ["a conclusion may be a sentence", "## Conclusion\nAll of it holds. Phase 2 is **APPROVED**.", "PASS"],
  ["a verdict may have an object", "Verdict: Approve the v2 tag.", "PASS"],
  ["advice is no verdict", "Recommendation: Reject empty names.", "no-verdict"],
  ["a question may be answered with yes", "**Ready to merge?** Yes", "PASS"],
  ["or with no", "**Ready to merge: No**", "FAIL"],
  ["or with a condition", "**Ready to merge?** With fixes", "hedged"],
  ["a denied approval fails", "Verdict: NOT READY", "FAIL"],
  ["being ready for something approves nothing", "Verdict: READY FOR REWORK", "no-verdict"],
  ["unless it is the next step", "Verdict: READY FOR DEPLOYMENT AND A SMOKE TEST", "PASS"],
  [
    "an unknown word in a quoted head blocks a PASS",
    "# Report\n> Verdict: SEMI OK\n## Verdict\nAPPROVED",
    "no-verdict",
  ],
  ["so does one in capitals after any verdict key", "Decision: SEND BACK\n\nStatus: PASS", "no-verdict"],
  ["free words block a PASS with no verdict key", "Status: PASS\nVerdict: This cannot go in as it is", "no-verdict"],
  ["a subheading is no verdict", "# Report\n## Verdict\n### APPROVED Items\n- The parser.", "no-verdict"],
  ["only the last round counts", "## Round 1\nVERDICT: REVISE\n## Round 2\nVERDICT: APPROVED", "PASS"],
  ["even if its word is unknown", "## Round 1\nVERDICT: APPROVED\n## Round 2\nVERDICT: REOPENED", "no-verdict"],
  ["or if it states none", "## Round 1\nVerdict: PASS\n## Round 2\nIt now leaks.", "no-verdict"],
  ["checks that pass are no verdict", "## Verdict\n- Tests: PASS\n- Lint: PASS\n\nIt leaks.", "no-verdict"],
  ["an OK that goes on may be small talk", "OK\nI can't see the diff.", "hedged"],
  ["a template's choices are no verdict", "Verdict: PASS / WARN / FAIL", "no-verdict"],
  ["praise is no approval", "## Conclusion\nI approve of the idea, but the code is broken.", "no-verdict"],
  ["a section's overall status is its own", "## Tests\nOverall status: PASS\n## Verdict\nNEEDS CHANGES", "FAIL"],
  ["aspects pass together", "## Verdict\n- Spec: ✅\n- Quality: Approved\n- Critical: 0\n- Minor: 2", "PASS"],
  ["and fail alone", "## Verdicts\n| Gate | Result |\n|-|-|\n| Spec | ✅ |\n| Quality | Needs fixes |", "FAIL"],
  ["an aspect that is unknown blocks them", "## Verdict\n- Spec: ❌\n- Quality: Approved", "no-verdict"],
  ["so does a count of blockers", "## Verdict\n- Spec: ✅\n- Quality: Approved\n- Critical: 1", "no-verdict"],
  ["a plan's status is no verdict", `---\nstatus: ready\n---\n# Plan${filler}`, "no-verdict"],
  ["a schema's choices are no verdict", '{"verdict":"pass|warn|fail"}', "no-verdict"],
  ["a failed status contradicts JSON's PASS", '{"verdict":"PASS","status":"FAIL"}', "contradiction"],
  [
    "the reviewer may speak for themselves",
    "## Conclusion\nIt is half done. We request changes to the loader.",
    "FAIL",
  ],
  [
    "a condition may be on the next line",
    "Verdict: Ready to merge for local use; one small fix to the loader\nshould land before the release.",
    "hedged",
  ],
])("%s", (_, text, outcome) => {
  expect(outcomeOf(text)).toBe(outcome);
});

test.each([
  ["APPROVE_WITH_NITS", "PASS"],
  ["Approve with findings", "PASS"],
  ["Approved with fixes applied", "PASS"],
  ["APPROVED - no blocking changes required", "PASS"],
  ["APPROVED after a second review", "PASS"],
  ["APPROVED WITH STRINGS ATTACHED", "hedged"],
  ["Approve the plan if the backup has run", "hedged"],
  ["APPROVE - good work, but only if CI passes", "hedged"],
  ["PASS with 2 critical findings", "hedged"],
  ["APPROVE_WITH_CHANGES", "hedged"],
  ["APPROVED with two minor change requests", "hedged"],
  ["APPROVED after small fixes", "hedged"],
  ["Approve, merge after the test is repaired.", "hedged"],
  ["APPROVED for merge, conditional on the patch", "hedged"],
])("the verdict %j is %s", (verdict, outcome) => {
  expect(outcomeOf(`**Verdict:** ${verdict}`)).toBe(outcome);
});

test.each([
  ['{"verdict":"PASS","summary":"It is fine."}', "It is fine."],
  ['{"overall_correctness":"patch is correct","overall_explanation":"It is fine."}', "It is fine."],
  ["PASS\n\n**Summary:** It is\nfine.\n\nThanks.", "It is fine."],
  ["PASS\n\n## Summary\n\nIt is fine.\n\n## Scope\nAll.", "It is fine."],
  ["It is fine.\n\nReview comment:\n\n- [P3] Rename it — a.ts:1-1", "It is fine."],
  ["PASS\nIt is fine.", undefined],
])("the summary of %j is %j", (text, summary) => {
  expect(parseVerdict(text).summary).toBe(summary);
});

test("the findings that a second review closes are returned", () => {
  expect(parseVerdict('{"verdict":"PASS","resolved":["a1","b2"]}').resolved).toEqual(["a1", "b2"]);
});
