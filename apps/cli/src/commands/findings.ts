import { oneLine } from "@reflexkit/guard";
import { count } from "@reflexkit/project";
import { openGate } from "@reflexkit/project/review";
import type { Dismissal } from "@reflexkit/review-gate";
import { type Command, EXIT } from "../command.ts";
import { findingLines } from "../format.ts";
import { bold, dim } from "../output.ts";

export const findings: Command = {
  name: "findings",
  summary: "List the reviewer's findings that are not closed",
  exits: "if a FAIL is open",
  options: { dismissed: { help: "List the findings that you have dismissed instead" } },
  async run(project, { flags }) {
    if (flags.has("dismissed")) return dismissals(await openGate(project).dismissals());
    const standing = await openGate(project).findings();
    const hint = dim("If you disagree with one: reflexkit findings dismiss ID --reason TEXT");
    return {
      data: { findings: standing },
      lines:
        standing.length > 0
          ? [bold("In the reviewer's opinion"), ...findingLines(standing), "", hint]
          : ["No open findings."],
      code: standing.some(({ status, severity }) => status === "open" && severity !== "low") ? EXIT.no : EXIT.ok,
    };
  },
};

function dismissals(dismissed: Dismissal[]) {
  const lines = dismissed.flatMap(({ id, file, line, problem, reason }) => [
    ["  ", bold(id), `  ${file}${line ? `:${line}` : ""}`],
    `    ${oneLine(problem, 1000)}`,
    ...(reason ? [["    ", dim("Your reason: "), oneLine(reason, 1000)]] : []),
  ]);
  return { data: { dismissed }, lines: lines.length > 0 ? lines : ["No dismissed findings."] };
}

export const dismiss: Command = {
  name: "findings dismiss",
  summary: "Dismiss findings that you disagree with. They no longer block Claude, and do not return",
  operand: "ID...",
  options: {
    all: { help: "Dismiss every finding" },
    reason: { value: "TEXT", help: "Why. The reviewer is shown this" },
  },
  async run(project, { operands, flags, values }) {
    if (flags.has("all") === operands.length > 0)
      throw new Error("Give the ids that `reflexkit findings` lists, or --all.");
    const gate = openGate(project);
    const known = (await gate.findings()).map(({ id }) => id);
    const unknown = operands.find((id) => !known.includes(id));
    if (unknown !== undefined) throw new Error(`There is no finding "${unknown}". Nothing was dismissed.`);
    const dismissed = await gate.dismiss(flags.has("all") ? known : operands, { reason: values.reason });
    const left = known.length - dismissed.length;
    return { data: { dismissed, left }, lines: [`Dismissed ${count(dismissed.length, "finding")}; ${left} left.`] };
  },
};
