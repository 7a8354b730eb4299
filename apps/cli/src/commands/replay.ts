import { maskedLine } from "@reflexkit/guard/node";
import { count, number } from "@reflexkit/project";
import { type Action, decide, type Policy } from "@reflexkit/rule-engine";
import { type Command, EXIT, wholeNumber } from "../command.ts";
import { readDraft } from "../draft.ts";
import { problemLines, settingsWarning, time, word } from "../format.ts";
import { bold, dim, type Line, table } from "../output.ts";
import { keepNewest, pastEntries } from "../transcripts.ts";

interface Tally {
  rule: string;
  action: Action;
  matches: number;
  /** The newest first. */
  examples: { at: string; call: string }[];
}

const PAST_A_LIMIT = { rule: "past a limit", action: "reject", matched: "" } as const;

export const replay: Command = {
  name: "replay",
  summary: "Run the rules over this project's past transcripts and show what they would have held",
  options: {
    rule: { value: "JSON | FILE | -", help: "Try this draft instead of the rules in force" },
    show: { value: "N", help: "Calls to show for each rule (5)" },
  },
  examples: ["replay", "replay --rule draft.json --show 20"],
  async run(project, call) {
    const { rule } = call.values;
    const policy = rule === undefined ? project.policy : (await readDraft(rule, project.policy)).draft;
    if (policy.draft && policy.problems.length > 0) {
      return { data: { problems: policy.problems }, lines: problemLines(policy.problems, project), code: EXIT.unable };
    }
    const report = await tally(policy, wholeNumber(call, "show", 5));
    const { calls, transcripts, held, rules } = report;
    const summary =
      calls > 0
        ? `${number(held)} of ${count(calls, "call")} in ${count(transcripts, "transcript")} would have been held.`
        : "This project has no past tool calls to try the rules on.";
    return {
      data: report,
      lines: [...rules.flatMap(tallyLines), summary, ...(policy.draft ? [] : settingsWarning(project))],
    };
  },
};

async function tally(policy: Policy, mostExamples: number) {
  const tallies = new Map<string, Tally>();
  const transcripts = new Set<string>();
  let calls = 0;
  let held = 0;
  for await (const { entry, transcript, isCopy } of pastEntries(policy.workspace)) {
    if (entry.kind !== "tool" || isCopy) continue;
    const { name: tool, input, cwd, timestamp = "" } = entry;
    const { action, matches, refusal } = await decide({ tool, input, cwd }, policy);
    transcripts.add(transcript);
    calls++;
    if (action && action !== "proceed") held++;
    for (const { rule, action, matched } of refusal ? [PAST_A_LIMIT] : matches) {
      const tally = tallies.get(rule) ?? { rule, action, matches: 0, examples: [] };
      tallies.set(rule, tally);
      tally.matches++;
      const text = typeof input.command === "string" ? input.command : matched;
      keepNewest(tally.examples, mostExamples, timestamp, () => ({ call: maskedLine(text) }));
    }
  }
  const rules = [...tallies.values()].sort((a, b) => b.matches - a.matches);
  return { transcripts: transcripts.size, calls, held, rules };
}

const tallyLines = ({ rule, action, matches, examples }: Tally): Line[] => [
  [bold(rule), "  ", word(action), `  ${count(matches, "call")}`],
  ...table(examples.map(({ at, call }) => [dim(at && time(at)), call])),
  "",
];
