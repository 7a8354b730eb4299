import { oneLine, readDecisions } from "@reflexkit/guard";
import { count, number } from "@reflexkit/project";
import { openGate } from "@reflexkit/project/review";
import type { HistoryEntry } from "@reflexkit/review-gate";
import { type Command, wholeNumber } from "../command.ts";
import { decisionRow, time, word } from "../format.ts";
import { type Cell, dim, table } from "../output.ts";

export const log: Command = {
  name: "log",
  summary: "Show this project's decisions, reviews and token use, with secrets masked",
  options: { last: { value: "N", help: "Entries to show (30)" } },
  async run(project, call) {
    const last = wholeNumber(call, "last", 30);
    const [decisions, reviews] = await Promise.all([readDecisions(project, { last }), openGate(project).history()]);
    const entries = [
      ...decisions.map((entry) => ({ kind: "decision" as const, ...entry })),
      ...reviews.map((entry) => ({ kind: "codex" as const, ...entry })),
    ]
      .sort((a, b) => a.at - b.at)
      .slice(-last);
    const total = (key: "inputTokens" | "outputTokens") =>
      reviews.reduce((sum, { usage }) => sum + (usage?.[key] ?? 0), 0);
    const usage = {
      calls: reviews.filter(({ usage }) => usage).length,
      inputTokens: total("inputTokens"),
      outputTokens: total("outputTokens"),
    };
    const rows = entries.map((entry) => (entry.kind === "decision" ? decisionRow(entry, project) : reviewRow(entry)));
    const tokens = `${number(usage.inputTokens)} tokens in, ${number(usage.outputTokens)} out`;
    return {
      data: { entries, usage },
      lines: [
        ...(rows.length > 0 ? table(rows, "") : ["No rule has fired and no review has run in this project."]),
        ...(reviews[0]
          ? ["", dim(`The reviewer since ${time(reviews[0].at)}: ${count(usage.calls, "answer")}, ${tokens}.`)]
          : []),
      ],
    };
  },
};

function reviewRow({ at, outcome, purpose, files, summary, usage }: HistoryEntry): Cell[] {
  const about = oneLine([oneLine(files.join(", "), 30), summary].filter(Boolean).join(": "), 56);
  const cost = usage ? ` (${count(usage.inputTokens + usage.outputTokens, "token")})` : "";
  return [dim(time(at)), word(outcome), purpose, about + cost];
}
