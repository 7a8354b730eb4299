import type { CallEvent, CallResult, Engine, Next } from "./engine.ts";
import { answerAhead } from "./judge.ts";
import { awaitingCheck } from "./second-look.ts";
import { endSentinel, unjudged } from "./sentinel.ts";
import { describeNow, type Session } from "./session.ts";
import { namedFile, toolInputOf } from "./tool-input.ts";
import { publish } from "./variable.ts";

/** The host's order is `tool.call`, the PreToolUse command hooks, `tool.check`, the tool. This is the first step. */
export async function aroundToolCall(
  $: Engine,
  session: Session,
  event: CallEvent,
  next: Next<CallEvent, CallResult>,
): Promise<CallResult> {
  const input = await session.files.during(namedFile(event), () => answer($, session, event, next.signal));
  try {
    const result = await (input ? next(event) : leaveToNode($, session, event, next));
    if (wasRefusedUnheard(result)) session.unanswered.add(event.tool_use_id);
    return result;
  } finally {
    awaitingCheck.delete(event.tool_use_id);
    if (input) await session.handOver.withdraw(input);
  }
}

/** Passes on a call that the mod could not judge. No standing answer may speak for it, until it is over. */
export async function leaveToNode(
  $: Engine,
  session: Session | undefined,
  event: CallEvent,
  next: Next<CallEvent, CallResult>,
): Promise<CallResult> {
  unjudged.add(event.tool_use_id);
  try {
    await (session?.handOver.spellOut() ?? publish($, "")).catch(() => endSentinel($));
    return await next(event);
  } finally {
    unjudged.delete(event.tool_use_id);
  }
}

/** Gives the input that was answered, or nothing if the handlers failed. */
async function answer($: Engine, session: Session, event: CallEvent, signal: AbortSignal) {
  const { tool: tool_name, tool_use_id } = event;
  const { env, common } = await describeNow($, session, event.agentId);
  const tool_input = toolInputOf(event, common.cwd, env.HOME ?? env.USERPROFILE);
  const input = { ...common, hook_event_name: "PreToolUse", tool_name, tool_input, tool_use_id };
  const job = { session, input, env, signal };
  const outcome = await answerAhead($, job);
  if (outcome) awaitingCheck.set(tool_use_id, { job, expected: outcome.toolInput ?? tool_input });
  return outcome && input;
}

/** Another mod or the host itself refused the call before any command hook ran, as it does an invalid Edit. */
const wasRefusedUnheard = ({ deny, isError, text }: CallResult): boolean =>
  deny !== undefined || (isError === true && String(text).startsWith("<tool_use_error>"));
