import { resolve } from "node:path";
import { maskSecrets } from "@reflexkit/secrets";
import { findCheckout, hash, realPath, statOf } from "@reflexkit/worktree";
import { callReviewer, failureOf } from "./calls/call.ts";
import { fenced } from "./calls/fence.ts";
import { withDeadline } from "./calls/leases.ts";
import type { SessionContext } from "./context.ts";
import type { Purpose } from "./options.ts";
import { outboxIn } from "./outbox.ts";
import { excerptTranscript, type ToolCall, type TranscriptEntry } from "./privacy/transcript.ts";
import { Redactor } from "./redaction/redactor.ts";
import { learnWithheld, withheldNamedBy } from "./redaction/withheld.ts";
import type { Advice } from "./results.ts";
import { gitLabels, ignoredBySetting } from "./selection/ignored.ts";
import { stored } from "./stored.ts";
import { harmless, oneLine, shorten } from "./text.ts";
import { turnIn } from "./turn/state.ts";
import { diagnosing } from "./turn/turn.ts";
import { notice } from "./wording.ts";

const MODES = {
  advice: {
    title: "Advice on your reasoning",
    task: "An AI coding agent is thinking through a problem. In under 150 words, say whether this step is coherent, what it overlooks, and which alternative deserves a look. Give no verdict.",
  },
  diagnosis: {
    title: "Diagnosis of the failed command",
    task: "A shell command of an AI coding agent has failed. In under 100 words, give the likely cause and the remedy.",
  },
  summary: {
    title: "Summary from before the compaction",
    task: "An AI coding agent is about to lose its memory of this conversation. In under 400 words, list the decisions made and why, the open problems, the state of the task, and the key paths.",
  },
};

const MAX_INPUT_CHARS = 6000;
const MAX_TRANSCRIPT_CHARS = 40_000;
const MAX_ANSWER_CHARS = 6000;

export interface Thought {
  thought: string;
  signal?: AbortSignal;
}

export interface FailedCommand {
  command: string;
  output: string;
  /** The command read a file that is withheld. One that names such a file is found without this. */
  readWithheld?: boolean;
  signal?: AbortSignal;
}

export interface Conversation {
  entries: readonly TranscriptEntry[];
  /** Whether a call touched a file that is withheld. One that names such a file is found without this. */
  isWithheld?: (call: ToolCall) => boolean | Promise<boolean>;
  /** The files that a call read or wrote. By default, the one in its input's `file_path` or `path`. */
  pathsOf?: (call: ToolCall) => readonly string[] | Promise<readonly string[]>;
  signal?: AbortSignal;
}

const summaryIn = ({ own }: SessionContext) => stored<{ text?: string }>(own, "summary", {});

export async function advise(context: SessionContext, { thought, signal }: Thought): Promise<Advice> {
  if (!thought.trim()) return {};
  const clean = await cleanerFor(context, await Redactor.open(context));
  const request = (await turnIn(context.own).get()).requests.at(-1) ?? "";
  return consult(context, "advice", signal, [
    ["The user's request", clean(request)],
    ["The thought", shorten(clean(thought), MAX_INPUT_CHARS)],
  ]);
}

export async function diagnose(context: SessionContext, failed: FailedCommand): Promise<Advice> {
  const { command, output, signal } = failed;
  const redactor = await Redactor.open(context);
  // Such a command may carry the file's content as well as print it, which leaves nothing to diagnose.
  if (failed.readWithheld || (await withheldNamedBy(redactor, context.project, command)).length > 0) return {};
  // Times, process ids and addresses differ between runs of the same failure.
  const key = hash(`${command.trim()}\n${output.replace(/0x[0-9a-f]+|\d+(\.\d+)?/gi, "0")}`);
  if (!(await turnIn(context.own).transact((turn) => diagnosing(turn, key, context.settings.maxDiagnoses)))) return {};

  const clean = await cleanerFor(context, redactor);
  const advice = await consult(context, "diagnosis", signal, [
    ["The command", shorten(clean(command), MAX_INPUT_CHARS / 3)],
    ["Its output", shorten(clean(output), MAX_INPUT_CHARS)],
  ]);
  if (advice.notice) await outboxIn(context.own).set(advice.notice.id, { ...advice.notice, findings: [] });
  return advice;
}

export async function summarize(context: SessionContext, conversation: Conversation): Promise<Advice> {
  const { entries, isWithheld, signal } = conversation;
  await summaryIn(context).update(() => ({}));
  const redactor = await Redactor.open(context);
  const [clean, unreviewed] = await Promise.all([
    cleanerFor(context, redactor),
    callsOutsideReview(context, conversation),
  ]);
  const excerpt = await excerptTranscript(entries, {
    maxChars: MAX_TRANSCRIPT_CHARS,
    isWithheld: async (call) =>
      unreviewed.has(call) ||
      (await isWithheld?.(call)) ||
      (await withheldNamedBy(redactor, context.project, call.input)).length > 0,
  });
  if (!excerpt.trim()) return {};
  const advice = await consult(context, "summary", signal, [["The conversation", clean(excerpt)]]);
  await summaryIn(context).update(() => ({ text: advice.notice?.text }));
  return advice;
}

export const takeSummary = (context: SessionContext): Promise<string | undefined> =>
  summaryIn(context).transact(({ text }) => [{}, text]);

/** The calls that touch a file which review leaves out too: one outside the project, or an ignored one. */
async function callsOutsideReview(context: SessionContext, { entries, pathsOf = namedPaths }: Conversation) {
  const touched = new Map<ToolCall, string[]>();
  for (const call of entries.filter((entry) => entry.kind === "tool")) {
    const paths = (await pathsOf(call)).map((path) => realPath(resolve(context.project, path)));
    touched.set(
      call,
      paths.filter((path) => !statOf(path)?.isCharacterDevice()),
    );
  }
  const inside = new Set([...new Set([...touched.values()].flat())].filter(context.contains));
  const [labels, isIgnored] = [
    await gitLabels([...inside].filter((path) => path !== context.root)),
    ignoredBySetting(context),
  ];
  const isLeftOut = (path: string) =>
    !inside.has(path) || labels.get(path) === "ignored" || isIgnored(findCheckout(path)?.root ?? context.root, path);
  return new Set([...touched].flatMap(([call, paths]) => (paths.some(isLeftOut) ? call : [])));
}

const namedPaths = ({ input }: ToolCall): string[] =>
  [Object(input).file_path, Object(input).path].filter((path) => typeof path === "string");

async function cleanerFor(context: SessionContext, redactor: Redactor): Promise<(text: string) => string> {
  await learnWithheld(redactor, [context.root]);
  return redactor.proseMask();
}

async function consult(
  context: SessionContext,
  purpose: Exclude<Purpose, "review">,
  outer: AbortSignal | undefined,
  blocks: [string, string][],
): Promise<Advice> {
  const { title, task } = MODES[purpose];
  const { stopWaitSeconds, callTimeoutSeconds } = context.settings;
  const tidy = (text: string) => shorten(harmless(maskSecrets(text)).trim(), MAX_ANSWER_CHARS);
  // The agent waits for advice and for a summary, though only half as long as for a review.
  const seconds = purpose === "diagnosis" ? callTimeoutSeconds : stopWaitSeconds / 2;
  const reply = await withDeadline(seconds, outer, (signal) =>
    callReviewer(context, {
      request: { purpose, prompt: fenced(task, blocks) },
      priority: "advice",
      signal,
      describe: (text) => ({ outcome: "answered", summary: tidy(text) }),
    }),
  );
  if (!reply.ok) return { failure: failureOf(reply) };
  const answer = tidy(reply.text);
  return answer ? { notice: notice(title, answer, `${title}: ${oneLine(answer, 120)}`) } : {};
}
