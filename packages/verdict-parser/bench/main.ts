import { measure } from "../../../bench/measure.ts";
import { parseVerdict } from "../dist/index.js";

const findings = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    file: `src/module${index}.ts`,
    line: index + 1,
    problem: "The cursor is not closed when the query fails, so the pool runs dry.",
    fix: "Close it in a finally block.",
  }));

const replies = {
  JSON: (count: number) => JSON.stringify({ verdict: "FAIL", findings: findings(count) }),
  prose: (count: number) =>
    ["**Verdict:** FAIL", ...findings(count).map((f) => `- \`${f.file}:${f.line}\`: ${f.problem} Fix: ${f.fix}`)].join(
      "\n",
    ),
  table: (count: number) =>
    [
      "FAIL",
      "| File | Line | Problem | Fix |",
      ...findings(count).map((f) => `| ${Object.values(f).join(" | ")} |`),
    ].join("\n"),
};

const jobs: Record<string, () => unknown> = { "a bare PASS": () => parseVerdict("PASS") };
for (const [form, write] of Object.entries(replies)) {
  for (const count of [10, 100, 1000]) {
    const text = write(count);
    jobs[`${form}, ${count} findings`] = () => parseVerdict(text);
  }
}
await measure("verdict-parser: parseVerdict", jobs);
