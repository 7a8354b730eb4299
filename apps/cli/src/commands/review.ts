import { writeFile } from "node:fs/promises";
import { oneLine } from "@reflexkit/guard";
import { openGate, withBaseSettings } from "@reflexkit/project/review";
import { reviewerName } from "@reflexkit/project/reviewer";
import { type Remark, type ReviewReport, toMarkdown, toSarif } from "@reflexkit/review-gate";
import { type Command, EXIT } from "../command.ts";
import { findingLines } from "../format.ts";
import { bold, dim, type Line, showProgress, styled, table } from "../output.ts";

const FORMATS = new Map<string, (report: ReviewReport) => Line[]>([
  ["text", textLines],
  ["markdown", (report) => toMarkdown(report).split("\n")],
  ["sarif", (report) => JSON.stringify(toSarif(report), null, 2).split("\n")],
]);

export const review: Command = {
  name: "review",
  summary: "Have the reviewer judge the uncommitted changes, or a branch",
  options: {
    base: { value: "REF", help: "Review all that was done since branching from this, with its settings" },
    branch: { value: "REF", help: "Review this branch's commits instead of the working tree" },
    request: { value: "TEXT", help: "What the change is meant to do" },
    format: { value: "NAME", help: "Print text (the default), markdown or sarif" },
    sarif: { value: "FILE", help: "Also write the review to this file as SARIF" },
  },
  examples: ["review", "review --base main", "review --base origin/main --format markdown --sarif review.sarif"],
  exits: "on a FAIL, 2 without a verdict on every change",
  async run(opened, { values: { base, branch, request, format = "text", sarif } }) {
    const linesOf = FORMATS.get(format);
    if (!linesOf) throw new Error(`--format takes text, markdown or sarif, not "${format}".`);
    const project = await withBaseSettings(opened, base);
    const { offReason } = project.settings.review;
    if (offReason) throw new Error(`Review is off: ${offReason}. Nothing was sent.`);

    const stop = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
    const asking = `Asking ${reviewerName(project)}`;
    showProgress(asking);
    const given = await openGate(project).review({
      ...{ base, branch, request, signal: stop.signal },
      onProgress: (done, total) => showProgress(`${asking}: ${done} of ${total} parts done`),
    });
    const report = (await project.base?.check(given, branch)) ?? given;
    if (sarif) await writeFile(sarif, `${JSON.stringify(toSarif(report), null, 2)}\n`);
    const { text: _, line, summary, ...data } = report;
    return {
      data: { ...data, summary: line, reason: summary },
      lines: linesOf(report),
      code: data.verdict === "FAIL" ? EXIT.no : data.verdict === "UNCERTAIN" ? EXIT.unable : EXIT.ok,
    };
  },
};

function textLines({ verdict, line, summary, findings, remarks, notCovered, failure }: ReviewReport): Line[] {
  const section = (title: string, lines: Line[]) => (lines.length > 0 ? ["", bold(title), ...lines] : []);
  const opinion = [...(summary ? [`  ${oneLine(summary, 2000)}`] : []), ...findingLines(findings)];
  return [
    styled(verdict === "FAIL" ? "red" : verdict === "UNCERTAIN" ? "yellow" : "green", line),
    ...section("In the reviewer's opinion", opinion),
    ...section("Remarks", remarks.flatMap(remarkLines)),
    ...section("Not covered", table(notCovered.map(({ path, reason }) => [path, reason]))),
    ...(failure && !line.includes(failure.message) ? ["", `${failure.message} ${failure.remedy}`] : []),
  ];
}

const remarkLines = ({ file, line, severity, problem, fix }: Remark): Line[] => [
  `  ${severity}  ${file}${line ? `:${line}` : ""}`,
  `    ${oneLine(problem, 1000)}`,
  ...(fix ? [["    ", dim("Fix: "), oneLine(fix, 1000)]] : []),
];
