// Counts how many labelled replies are read right: node bench/accuracy.ts FILE...
// Each line of a file is {"text": "...", "expect": "PASS" | "FAIL" | "UNCERTAIN"}.
import { readFileSync } from "node:fs";
import { parseVerdict, type Verdict } from "../src/index.ts";

for (const file of process.argv.slice(2)) {
  const replies: { text: string; expect: Verdict }[] = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const results = replies.map(({ text, expect }) => ({ expect, read: parseVerdict(text).verdict }));
  const stated = results.filter(({ expect }) => expect !== "UNCERTAIN");
  const right = stated.filter(({ expect, read }) => read === expect);
  const wrongly = (verdict: Verdict) =>
    results.filter(({ expect, read }) => read === verdict && expect !== verdict).length;
  console.log(
    `${file}: ${right.length} of ${stated.length} stated verdicts; in ${results.length} replies, ` +
      `${wrongly("PASS")} false PASS and ${wrongly("FAIL")} false FAIL`,
  );
}
