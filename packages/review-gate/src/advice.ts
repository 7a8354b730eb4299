import { callReviewer, failureOf } from "./calls/call.ts";
import { fenced } from "./calls/fence.ts";
import { hash } from "./content/content.ts";
import { withheldNamedBy } from "./content/mentions.ts";
import { Screen } from "./content/screen.ts";
import { screenFor } from "./content/withheld.ts";
import type { SessionContext } from "./context.ts";
import type { Purpose } from "./options.ts";
import { KnownValues } from "./privacy/known-values.ts";
import { maskSecrets } from "./privacy/mask.ts";
import { excerptTranscript, type ToolCall, type TranscriptEntry } from "./privacy/transcript.ts";
import type { Advice } from "./results.ts";
import { mutate } from "./state.ts";
import { harmless, oneLine, shorten } from "./text.ts";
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
const MAX_KNOWN_CHARS = 500_000;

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
  signal?: AbortSignal;
}

export async function advise(context: SessionContext, { thought, signal }: Thought): Promise<Advice> {
  if (!thought.trim()) return {};
  const clean = await cleanerFor(context);
  const request = (await context.turn.get()).requests.at(-1) ?? "";
  return consult(context, "advice", signal, [
    ["The user's request", clean(request)],
    ["The thought", shorten(clean(thought), MAX_INPUT_CHARS)],
  ]);
}

export async function diagnose(context: SessionContext, failed: FailedCommand): Promise<Advice> {
  const { command, output, signal } = failed;
  // Such a command may carry the file's content as well as print it, which leaves nothing to diagnose.
  if (failed.readWithheld || (await namesWithheld(context, await Screen.open(context), command))) return {};
  // Times, process ids and addresses differ between runs of the same failure.
  const key = hash(`${command.trim()}\n${output.replace(/0x[0-9a-f]+|\d+(\.\d+)?/gi, "0")}`);
  const isNew = await mutate(context.turn, (turn) => {
    if (turn.diagnosed.includes(key) || turn.diagnoses >= context.settings.maxDiagnoses) return false;
    Object.assign(turn, { diagnoses: turn.diagnoses + 1, diagnosed: [...turn.diagnosed, key].slice(-100) });
    return true;
  });
  if (!isNew) return {};

  const clean = await cleanerFor(context);
  const advice = await consult(context, "diagnosis", signal, [
    ["The command", shorten(clean(command), MAX_INPUT_CHARS / 3)],
    ["Its output", shorten(clean(output), MAX_INPUT_CHARS)],
  ]);
  if (advice.notice) await context.outbox.set(advice.notice.id, { ...advice.notice, findings: [] });
  return advice;
}

export async function summarize(
  context: SessionContext,
  { entries, isWithheld, signal }: Conversation,
): Promise<Advice> {
  await context.summary.set({});
  const [screen, clean] = await Promise.all([Screen.open(context), cleanerFor(context)]);
  const excerpt = await excerptTranscript(entries, {
    maxChars: MAX_TRANSCRIPT_CHARS,
    isWithheld: async (call) => (await isWithheld?.(call)) || namesWithheld(context, screen, call.input),
  });
  if (!excerpt.trim()) return {};
  const advice = await consult(context, "summary", signal, [["The conversation", clean(excerpt)]]);
  await context.summary.set({ text: advice.notice?.text });
  return advice;
}

const namesWithheld = async ({ project }: SessionContext, screen: Screen, input: unknown): Promise<boolean> =>
  (await withheldNamedBy(screen, project, input)).length > 0;

/** Prose and output quote values rather than lines, and unlike code can bear losing a word too many. */
async function cleanerFor(context: SessionContext): Promise<(text: string) => string> {
  const screen = await screenFor(context, [context.root]);
  const known = new KnownValues();
  let room = MAX_KNOWN_CHARS;
  for (const text of screen.texts.toSorted((a, b) => a.length - b.length)) {
    known.addContent(text.slice(0, room));
    room = Math.max(room - text.length, 0);
  }
  return (text) => known.mask(screen.text(text));
}

async function consult(
  context: SessionContext,
  purpose: Exclude<Purpose, "review">,
  signal: AbortSignal | undefined,
  blocks: [string, string][],
): Promise<Advice> {
  const { title, task } = MODES[purpose];
  const tidy = (text: string) => shorten(harmless(maskSecrets(text)).trim(), MAX_ANSWER_CHARS);
  const reply = await callReviewer(context, {
    purpose,
    signal,
    prompt: fenced(task, blocks),
    priority: "background",
    session: context.session,
    describe: (text) => ({ outcome: "answered", summary: tidy(text) }),
  });
  if (!reply.ok) return { failure: failureOf(reply) };
  const answer = tidy(reply.text);
  return answer ? { notice: notice(title, answer, `${title}: ${oneLine(answer, 120)}`) } : {};
}
