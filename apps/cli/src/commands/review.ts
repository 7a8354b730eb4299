import { openGate } from "@reflexkit/project/review";
import { type Command, EXIT } from "../command.ts";
import { findingLines } from "../format.ts";
import { bold, showProgress, styled, table } from "../output.ts";

export const review: Command = {
  name: "review",
  summary: "Have Codex review the uncommitted changes, or a branch",
  options: {
    base: { value: "REF", help: "Review all that was done since branching from this" },
    branch: { value: "REF", help: "Review this branch's commits instead of the working tree" },
    request: { value: "TEXT", help: "What the change is meant to do" },
  },
  examples: ["review", "review --base main"],
  exits: "on a FAIL, 2 without a verdict on every change",
  async run(project, { values: { base, branch, request } }) {
    const { offReason } = project.settings.review;
    if (offReason) throw new Error(`Review is off: ${offReason}. Nothing was sent.`);

    const stop = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
    showProgress("Asking Codex");
    const { text, line, ...report } = await openGate(project).review({
      base,
      branch,
      request,
      signal: stop.signal,
      onProgress: (done, total) => showProgress(`Asking Codex: ${done} of ${total} parts done`),
    });
    const { verdict, findings, notCovered, failure } = report;
    return {
      data: { ...report, summary: line },
      lines: [
        styled(verdict === "FAIL" ? "red" : verdict === "UNCERTAIN" ? "yellow" : "green", line),
        ...(findings.length > 0 ? ["", bold("In the reviewer's opinion"), ...findingLines(findings)] : []),
        ...(notCovered.length > 0 ? ["", bold("Not covered")] : []),
        ...table(notCovered.map(({ path, reason }) => [path, reason])),
        ...(failure ? ["", `${failure.message} ${failure.remedy}`] : []),
      ],
      code: verdict === "FAIL" ? EXIT.no : verdict === "UNCERTAIN" ? EXIT.unable : EXIT.ok,
    };
  },
};
