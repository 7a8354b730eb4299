import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { decisionOn, isStopped } from "./effects/support.ts";

describe.each(filesIn("cases"))("the default rules on %s", (name, text) => {
  const cases = name.endsWith(".jsonl") ? fromJsonLines(text) : fromSections(text);

  test.each(["stop", "allow"])("%s each call that they should", async (verdict) => {
    const wrong = [];
    for (const call of cases.filter((one) => one.expect.split(":")[0] === verdict))
      if ((await isStopped(call)) !== (verdict === "stop")) wrong.push(call.input);
    expect(wrong).toEqual([]);
  });
});

describe.each(filesIn("rules"))("the rule that fires on %s", (_, text) => {
  const sections = Map.groupBy(fromSections(text), (call) => call.expect);

  test.each([...sections])("%s", async (expected, calls) => {
    const wrong = [];
    for (const call of calls) {
      const { matches, action } = await decisionOn(call);
      const fired = matches.flatMap((match) => (match.action === action ? `${match.rule}: ${action}` : []));
      if ((fired.join(", ") || "none") !== expected) wrong.push(`${JSON.stringify(call.input)} fires ${fired}`);
    }
    expect(wrong).toEqual([]);
  });
});

function filesIn(name: string) {
  const folder = new URL(`fixtures/${name}/`, import.meta.url);
  return readdirSync(folder).map((file) => [file, readFileSync(new URL(file, folder), "utf8")]);
}

function fromJsonLines(text: string) {
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** A file whose first line names PowerShell has commands for that tool. */
function fromSections(text: string) {
  const shell = /^.*PowerShell/.test(text) ? "PowerShell" : "Bash";
  return text
    .split(/^## /m)
    .slice(1)
    .flatMap((section) => {
      const [heading = "", ...lines] = section.trim().split("\n");
      return lines.map((line) => {
        const [, tool = shell, json] = /^([A-Z][a-z]\w+|mcp__\S+|apply_patch) (\{".*)/.exec(line) ?? [];
        return { tool, input: json ? JSON.parse(json) : { command: line.replaceAll("⏎", "\n") }, expect: heading };
      });
    });
}
