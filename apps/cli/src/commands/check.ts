import { shortPath } from "@reflexkit/guard";
import { count } from "@reflexkit/project";
import { checkPolicy } from "@reflexkit/rule-engine/authoring";
import { type Command, EXIT } from "../command.ts";
import { problemLines } from "../format.ts";
import { styled } from "../output.ts";

export const check: Command = {
  name: "check",
  summary: "Validate the settings, try every rule's examples, and find rules that can never fire",
  exits: "if there is a problem",
  async run(project) {
    const { policy } = project;
    const problems = await checkPolicy(policy);
    const warnings = project.misplaced;
    const files = policy.sources.map(({ file }) => file);
    const rules = policy.rules.filter(({ source }) => source.scope !== "built-in").length;
    const total = problems.length + warnings.length;
    const scope =
      files.length > 0
        ? `${count(rules, "rule")} in force from ${files.map((file) => shortPath(file, policy.workspace)).join(", ")}.`
        : "There is no settings file, so the built-in rules alone apply.";
    return {
      data: { files, rules, problems, warnings },
      lines: [
        ...problemLines(problems, project),
        ...warnings,
        ...(total > 0 ? [""] : []),
        [total > 0 ? styled("red", `${count(total, "problem")}.`) : styled("green", "No problems."), ` ${scope}`],
      ],
      code: total > 0 ? EXIT.no : EXIT.ok,
    };
  },
};
