import { count } from "@reflexkit/project";
import { openGate } from "@reflexkit/project/review";
import { type Command, EXIT } from "../command.ts";
import { findingLines } from "../format.ts";
import { bold, dim } from "../output.ts";

export const findings: Command = {
  name: "findings",
  summary: "List the reviewer's findings that still stand",
  exits: "if a FAIL is open",
  async run(project) {
    const standing = await openGate(project).findings();
    const hint = dim("To drop one: reflexkit findings dismiss ID");
    return {
      data: { findings: standing },
      lines:
        standing.length > 0
          ? [bold("In the reviewer's opinion"), ...findingLines(standing), "", hint]
          : ["No open findings."],
      code: standing.some(({ status }) => status === "open") ? EXIT.no : EXIT.ok,
    };
  },
};

export const dismiss: Command = {
  name: "findings dismiss",
  summary: "Drop findings that you disagree with, so that they no longer hold Claude",
  operand: "ID...",
  options: { all: { help: "Drop every finding" } },
  async run(project, { operands, flags }) {
    if (flags.has("all") === operands.length > 0)
      throw new Error("Give the ids that `reflexkit findings` lists, or --all.");
    const gate = openGate(project);
    const known = (await gate.findings()).map(({ id }) => id);
    const unknown = operands.find((id) => !known.includes(id));
    if (unknown !== undefined) throw new Error(`There is no finding "${unknown}". Nothing was dismissed.`);
    const dismissed = await gate.dismiss(flags.has("all") ? known : operands);
    const left = known.length - dismissed.length;
    return { data: { dismissed, left }, lines: [`Dismissed ${count(dismissed.length, "finding")}; ${left} left.`] };
  },
};
