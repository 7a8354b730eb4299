import { count, currentSession, readDecisions, unmetRules } from "@reflexkit/guard";
import type { Project } from "@reflexkit/project";
import { openGate } from "@reflexkit/project/review";
import { findReviewer, reviewerName } from "@reflexkit/project/reviewer";
import type { GateStatus } from "@reflexkit/review-gate";
import type { Command } from "../command.ts";
import { decisionRow, findingLines, rulesInForce, sourceOf, time, word } from "../format.ts";
import { bold, dim, styled, table } from "../output.ts";

const MOST_SHOWN = 8;

export const status: Command = {
  name: "status",
  summary: "Show the rules in force, recent decisions and open findings",
  async run(project) {
    const { policy, problems } = project;
    const gate = openGate(project);
    const [decisions, findings, review, unmet] = await Promise.all([
      readDecisions(project, { last: MOST_SHOWN }),
      gate.findings(),
      gate.status(),
      currentSession(project, () => import("@reflexkit/guard/node")).then(unmetRules),
    ]);
    const rules = policy.rules.map(({ definition: { name, action }, source }) => ({ name, action, source }));
    const own = rules.filter(({ source }) => source.scope !== "built-in");
    const offReason = whyReviewIsOff(project);
    const next = [
      problems.length > 0 && "Repair the settings. `reflexkit check` shows where they are wrong.",
      findings.length > 0 && "Have the findings fixed, or drop a wrong one with `reflexkit findings dismiss ID`.",
      own.length === 0 && "Run /reflex:reflex-init in Claude Code to get rules for this project.",
      "Add a rule with /reflex:reflex-add, or see what a command would do with `reflexkit explain`.",
    ].find(Boolean);
    return {
      data: { rules, problems, unmet, decisions, review: { ...review, offReason }, findings, next },
      lines: [
        [bold("Rules"), `  ${rulesInForce(project)}`],
        ...table(
          own
            .slice(0, MOST_SHOWN)
            .map(({ name, action, source }) => [name, word(action), dim(sourceOf(source, project))]),
        ),
        ...(own.length > MOST_SHOWN ? [dim("  `reflexkit rules` lists the rest.")] : []),
        ...problems.slice(0, MOST_SHOWN).map((problem) => styled("red", `  ${problem}`)),
        ...(unmet.length > 0 ? ["", bold("Unmet requirements")] : []),
        ...table(unmet.map(({ rule, unmet }) => [rule, unmet.join(" ")])),
        "",
        [bold("Recent decisions"), decisions.length > 0 ? "" : "  none"],
        ...table(decisions.map((decision) => decisionRow(decision, project))),
        "",
        [bold("Review"), `  ${offReason ? `off: ${offReason}` : describeReview(project, review)}`],
        ...(findings.length > 0 ? findingLines(findings) : ["  No open findings."]),
        "",
        [bold("Next"), `  ${next}`],
      ],
    };
  },
};

function whyReviewIsOff(project: Project): string | undefined {
  const { offReason } = project.settings.review;
  if (offReason || findReviewer(project)) return offReason;
  return `${reviewerName(project)} is not installed. \`reflexkit doctor\` shows your choices.`;
}

function describeReview(project: Project, { paused, running, callsToday, dailyCalls }: GateStatus): string {
  if (paused) return `paused until ${time(paused.until)}. ${paused.message}`;
  return `on, by ${reviewerName(project)}, ${running} running, ${callsToday} of ${count(dailyCalls, "call")} used today`;
}
