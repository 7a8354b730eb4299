import { readDecisions } from "@reflexkit/guard";
import { packs } from "@reflexkit/rule-engine/authoring";
import type { Command } from "../command.ts";
import { settingsWarning, sourceOf, time, word } from "../format.ts";
import { dim, table } from "../output.ts";

export const rules: Command = {
  name: "rules",
  summary: "List the rules in force, where each is defined and how often it fired",
  async run(project) {
    // The rules apply without the log, so they are listed without it too.
    const decisions = await readDecisions(project).catch(() => undefined);
    const fired = new Map<string, number>();
    for (const { rules, outcome } of decisions ?? []) {
      if (outcome !== "passed") for (const name of rules) fired.set(name, (fired.get(name) ?? 0) + 1);
    }
    const inForce = project.policy.rules.map(({ definition, source }) => ({
      ...definition,
      source,
      fired: decisions ? (fired.get(definition.name) ?? 0) : null,
    }));
    const builtIn = new Set(inForce.flatMap(({ name, source }) => (source.scope === "built-in" ? name : [])));
    const off = packs.flatMap(({ name, rules }) => {
      const missing = rules.filter((rule) => !builtIn.has(rule.name));
      return missing.length === rules.length ? [name] : missing.map((rule) => rule.name);
    });
    const rows = inForce.map(({ name, action, on, fired, source }) => [
      name,
      word(action),
      [on].flat().join(","),
      String(fired ?? "?"),
      dim(sourceOf(source, project)),
    ]);
    return {
      data: { rules: inForce, off, problems: project.problems },
      lines: [
        ...table([["RULE", "ACTION", "ON", "FIRED", "SOURCE"].map(dim), ...rows], ""),
        "",
        ...(off.length > 0 ? [dim(`Off: ${off.join(", ")}. To turn one on, list it under "enable".`)] : []),
        ...(decisions?.[0] ? [dim(`Counted since ${time(decisions[0].at)}.`)] : []),
        ...settingsWarning(project),
      ],
    };
  },
};
