import { readDecisions } from "@reflexkit/guard";
import { count } from "@reflexkit/project";
import { openGate } from "@reflexkit/project/review";
import { findReviewer, reviewerName } from "@reflexkit/project/reviewer";
import type { Command } from "../command.ts";
import { decisionRow, findingLines, sourceOf, time, word } from "../format.ts";
import { bold, dim, styled, table } from "../output.ts";

const MOST_SHOWN = 8;

export const status: Command = {
  name: "status",
  summary: "Show the rules in force, recent decisions and open findings",
  async run(project) {
    const { policy, settings, problems } = project;
    const gate = openGate(project);
    const [decisions, findings, review] = await Promise.all([
      readDecisions(project, { last: MOST_SHOWN }),
      gate.findings(),
      gate.status(),
    ]);
    const rules = policy.rules.map(({ definition: { name, action }, source }) => ({ name, action, source }));
    const own = rules.filter(({ source }) => source.scope !== "built-in");
    const packs = new Set(rules.flatMap(({ name, source }) => (source.scope === "built-in" ? name.split("/", 1) : [])));
    const missing = findReviewer(project)
      ? undefined
      : `${reviewerName(project)} is not installed. Run \`reflexkit doctor\`.`;
    const offReason = settings.review.offReason ?? missing;
    const activity = `on, by ${reviewerName(project)}, ${review.running} running, ${review.callsToday} of ${review.dailyCalls} calls used today`;
    const pause = review.paused && `paused until ${time(review.paused.until)}. ${review.paused.message}`;
    return {
      data: { rules, problems, decisions, review: { ...review, offReason }, findings },
      lines: [
        [
          bold("Rules"),
          `  ${count(own.length, "rule")} of your own; built-in packs: ${[...packs].join(", ") || "none"}`,
        ],
        ...table(
          own
            .slice(0, MOST_SHOWN)
            .map(({ name, action, source }) => [name, word(action), dim(sourceOf(source, project))]),
        ),
        ...(own.length > MOST_SHOWN ? [dim("  `reflexkit rules` lists the rest.")] : []),
        ...problems.slice(0, MOST_SHOWN).map((problem) => styled("red", `  ${problem}`)),
        "",
        [bold("Recent decisions"), decisions.length > 0 ? "" : "  none"],
        ...table(decisions.map((decision) => decisionRow(decision, project))),
        "",
        [bold("Review"), `  ${offReason ? `off: ${offReason}` : (pause ?? activity)}`],
        ...(findings.length > 0 ? findingLines(findings) : ["  No open findings."]),
      ],
    };
  },
};
