import { type HookInput, isUserPrompt, resultOf, taskNoticeOf } from "@reflexkit/hook-sdk";
import type { Decision } from "@reflexkit/rule-engine";
import type { Call, FinishedCall } from "../call.ts";
import type { Run } from "../run.ts";
import { readActivity, writerOf } from "./log.ts";
import { type ActivityEvent, callKey } from "./windows.ts";

const MAX_PATHS = 2000;
/** A lone `&` after a command. One inside quotes matches too, which only widens the doubt. */
const DETACHES = /(?<![&>|])&(?:[\s)]|$)|\bsetsid\b/;

/** In a process that lasts, the calls that were found unable to write. Their ends need no record either. */
const harmless = new Set<string>();

/** In a process that lasts, the sessions in which a call has named a file to write. */
const editing = new Set<string>();

/** Whether the session may have edited a file. Only a process that lasts can know that it has not. */
export const mayHaveEdited = ({ context, sessionId }: Run): boolean => !context.inProcess || editing.has(sessionId);

const record = ({ project, sessionId, context }: Run, event: ActivityEvent) =>
  writerOf(project.store, sessionId).add(event, context.inProcess);

/** Notes that a call is about to run, if it could write. */
export async function recordStart(run: Run, call: Call, { effects, readOnly }: Decision): Promise<void> {
  const who = { id: call.tool_use_id, agent: call.agent_id };
  const written = effects.flatMap((effect) => (effect.kind === "write" || effect.kind === "delete" ? effect : []));
  const named = written.filter(({ certainty }) => certainty === "exact").slice(0, MAX_PATHS);
  const runsProgram = effects.some(({ kind }) => kind === "run") || call.tool_name.startsWith("mcp__");
  const anywhere = !readOnly && (runsProgram || named.length < written.length);
  if (!anywhere && named.length === 0) {
    if (runsProgram) harmless.add(callKey(who));
    return;
  }
  harmless.delete(callKey(who));
  if (named.length > 0) editing.add(run.sessionId);
  const before = Object.fromEntries(named.map(({ real, existing }) => [real, existing?.mtimeMs ?? null]));
  await record(run, { kind: "start", at: Date.now(), ...who, anywhere, before });
}

export async function recordEnd(run: Run, call: FinishedCall): Promise<void> {
  const who = { id: call.tool_use_id, agent: call.agent_id };
  if (harmless.delete(callKey(who))) return;
  const { task } = resultOf(call);
  const goesOn = task || (call.tool_name === "Bash" && DETACHES.test(String(call.tool_input.command)));
  await record(run, {
    at: Date.now(),
    ...who,
    ...(goesOn ? { kind: "background", task } : { kind: "end", ms: call.duration_ms }),
  });
}

export async function recordPrompt(run: Run, input: HookInput<"UserPromptSubmit">): Promise<void> {
  if (isUserPrompt(input)) return record(run, { kind: "prompt", at: Date.now() });
  const { toolUseId: id } = taskNoticeOf(input) ?? {};
  if (id) await record(run, { kind: "end", at: Date.now(), id });
}

/** Ends the calls that reported no end. It writes nothing after a turn in which all did. */
export async function recordIdle(run: Run, running?: readonly { id: string }[]): Promise<void> {
  const { calls } = await readActivity(run.project.store, run.sessionId, { settled: true });
  if (calls.every(({ end }) => end)) return;
  await record(run, { kind: "idle", at: Date.now(), tasks: running?.map(({ id }) => id) });
}
