import type { CallEvent, CheckEvent, Engine, Next, Verdict } from "./engine.ts";
import { answerAhead, type Job, judge } from "./judge.ts";
import { describeNow, type Session } from "./session.ts";
import { namedFile, toolInputOf, wasRewritten } from "./tool-input.ts";

/** Calls that are answered but not yet checked, each with the arguments that should arrive at the check. */
const answered = new Map<string, { job: Job; expected: Record<string, unknown> }>();

/** The host's order is `tool.call`, the PreToolUse command hooks, `tool.check`, the tool. This is the first step. */
export async function aroundToolCall($: Engine, session: Session, event: CallEvent, next: Next<CallEvent, unknown>) {
  const input = await session.files.during(namedFile(event), () => answerToolCall($, session, event, next.signal));
  try {
    return await next(event);
  } finally {
    // A call that never came to the check was refused before any command hook, as an invalid Edit is.
    if (answered.delete(input.tool_use_id)) {
      session.unanswered.add(input.tool_use_id);
      await session.handOver.withdraw(input);
    }
  }
}

async function answerToolCall($: Engine, session: Session, event: CallEvent, signal: AbortSignal) {
  const { tool: tool_name, tool_use_id } = event;
  const { env, common } = await describeNow($, session, event.agentId);
  const tool_input = toolInputOf(event, common.cwd, env.HOME ?? env.USERPROFILE);
  const input = { ...common, hook_event_name: "PreToolUse", tool_name, tool_input, tool_use_id };
  const job = { session, input, env, signal };
  const outcome = await answerAhead($, job);
  if (outcome) answered.set(tool_use_id, { job, expected: outcome.toolInput ?? tool_input });
  return input;
}

/** Judges again if what will run is not what was judged. By now only a stricter verdict can be given. */
export async function checkToolCall($: Engine, event: CheckEvent, next: Next<CheckEvent, Verdict>): Promise<Verdict> {
  const call = answered.get(event.tool_use_id ?? "");
  if (!call) return next(event);
  const { job, expected } = call;
  answered.delete(job.input.tool_use_id);
  await job.session.handOver.withdraw(job.input);
  const verdict = await next(event);
  if (verdict.decision === "deny" || !wasRewritten(expected, event.input)) return verdict;

  const input = { ...job.input, tool_input: event.input };
  const { decision, reasons, messages, faults } = await judge($, { ...job, input, signal: next.signal }, "second");
  for (const line of [...messages, ...faults]) $.ui.log(line);
  return decision === "deny" || decision === "ask" ? { decision, reason: reasons.join("\n\n") } : verdict;
}
