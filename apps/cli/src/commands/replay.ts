import { count, number } from "@reflexkit/guard";
import { maskedLine } from "@reflexkit/guard/node";
import type { ToolEntry, TranscriptEntry } from "@reflexkit/hook-sdk/transcript";
import { type Action, decide, decideTurn, type Facts, type Policy, type Ruling } from "@reflexkit/rule-engine";
import { RecordedSession } from "@reflexkit/rule-engine/authoring";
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

const PAST_A_LIMIT = { rule: "past a limit", action: "reject", matched: "", unmet: [] } as const;

export const replay: Command = {
  name: "replay",
  summary: "Run the rules over this project's past sessions and show what they would have stopped",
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
    const report = await replayOn(policy, wholeNumber(call, "show", 5));
    return { data: report, lines: [...replayLines(report), ...(policy.draft ? [] : settingsWarning(project))] };
  },
};

export async function replayOn(policy: Policy, mostExamples: number) {
  const tallies = new Map<string, Tally>();
  const transcripts = new Set<string>();
  const totals = { calls: 0, held: 0, prompts: 0, refusedPrompts: 0, stops: 0, blockedStops: 0 };
  for await (const { entry, transcript, ruling, isCopy } of rulings(policy)) {
    if (isCopy) continue;
    const [all, held] = COUNTERS[entry.kind];
    if (entry.kind === "tool") transcripts.add(transcript);
    totals[all]++;
    if (ruling.action && ruling.action !== "proceed") totals[held]++;
    for (const { rule, action, matched, unmet = [] } of "refusal" in ruling ? [PAST_A_LIMIT] : ruling.matches) {
      const tally = tallies.get(rule) ?? { rule, action, matches: 0, examples: [] };
      tallies.set(rule, tally);
      tally.matches++;
      const command = entry.kind === "tool" && typeof entry.input.command === "string" ? entry.input.command : matched;
      const text = entry.kind === "assistant" ? ["The end of a turn.", ...unmet].join(" ") : command;
      keepNewest(tally.examples, mostExamples, entry.timestamp ?? "", () => ({ call: maskedLine(text) }));
    }
  }
  return {
    transcripts: transcripts.size,
    ...totals,
    rules: [...tallies.values()].sort((a, b) => b.matches - a.matches),
  };
}

const COUNTERS = {
  tool: ["calls", "held"],
  user: ["prompts", "refusedPrompts"],
  assistant: ["stops", "blockedStops"],
} as const;

/** The ruling on each call, prompt and end of a turn. What the rules would have stopped still counts as having run. */
async function* rulings(policy: Policy) {
  type Past = { entry: TranscriptEntry; transcript: string; session: string; isCopy: boolean; isJudged?: true };
  let history = new RecordedSession(policy);
  let previous: Past | undefined;
  const running = new Map<string | undefined, (end: "passed" | "failed") => void>();

  async function* endTurn() {
    // A turn that was interrupted ends with a call, and had no stop.
    if (previous?.entry.kind !== "assistant" || previous.isJudged || !history.hasChangedInTurn) return;
    const { text, cwd } = previous.entry;
    const ruling = await decideTurn({ on: "stop", text, cwd }, policy, factsAt(previous.entry, history));
    history.ruled(ruling);
    yield { ...previous, ruling };
  }

  for await (const past of pastEntries(policy.workspace)) {
    const { entry, session } = past;
    if (entry.kind === "compaction" || entry.kind === "task-end") {
      if (session !== previous?.session) continue;
      // The host wakes an agent that has stopped, so a stop before the notice is judged without it.
      yield* endTurn();
      previous = { ...previous, isJudged: true };
      if (entry.kind === "compaction") history.compacted();
      else running.get(entry.toolUseId)?.(entry.succeeded ? "passed" : "failed");
      continue;
    }
    if (session !== previous?.session || entry.kind === "user") yield* endTurn();
    if (session !== previous?.session) history = new RecordedSession(policy);
    previous = { ...past, entry };
    if (entry.kind === "assistant") continue;

    const facts = factsAt(entry, history);
    let ruling: Ruling;
    if (entry.kind === "tool") {
      const call = { tool: entry.name, input: entry.input, cwd: entry.cwd };
      const decision = await decide(call, policy, facts);
      const end = endOf(entry);
      const finish = end && (await history.ran(call, decision, end, isCreation(entry) ? undefined : ""));
      if (finish && end === "running") running.set(entry.id, finish);
      ruling = decision;
    } else {
      ruling = await decideTurn({ on: "prompt", text: entry.text, cwd: entry.cwd }, policy, facts);
      history.prompted(entry.text);
    }
    history.ruled(ruling);
    yield { ...past, entry, ruling };
  }
  yield* endTurn();
}

/** The disk has moved on, so only what the transcript says counts. */
function factsAt(entry: TranscriptEntry, history: RecordedSession): Facts {
  const existed = async () => !isCreation(entry);
  return {
    ...history.facts,
    branch: async () => entry.branch ?? "",
    exists: existed,
    tracked: existed,
    text: async () => "",
  };
}

const isCreation = (entry: TranscriptEntry) => entry.kind === "tool" && entry.result?.startsWith("File created");

/** Nothing for a call that was refused, and so never ran. */
function endOf({ isError, result, input }: ToolEntry) {
  if (isError || result === undefined) return result?.startsWith("Exit code") ? "failed" : undefined;
  return input.run_in_background ? "running" : "passed";
}

export function replayLines(report: Awaited<ReturnType<typeof replayOn>>): Line[] {
  const { calls, held, transcripts, prompts, refusedPrompts, stops, blockedStops, rules } = report;
  if (calls + prompts === 0) return ["This project has no past sessions to try the rules on."];
  return [
    ...rules.flatMap(({ rule, action, matches, examples }) => [
      [bold(rule), "  ", word(action), `  ${count(matches, "time")}`],
      ...table(examples.map(({ at, call }) => [dim(at && time(at)), call])),
      "",
    ]),
    `${number(held)} of ${count(calls, "call")} in ${count(transcripts, "transcript")} would have been stopped.`,
    ...(refusedPrompts > 0
      ? [`${number(refusedPrompts)} of ${count(prompts, "prompt")} would have been refused.`]
      : []),
    ...(blockedStops > 0
      ? [
          `Claude would have been sent back to work after ${number(blockedStops)} of ${count(stops, "turn")} with changes.`,
        ]
      : []),
  ];
}
