import { SKILL_COMMAND_ID } from "../protocol/call-id.ts";
import { paragraphs } from "../protocol/output.ts";
import { answer } from "./answer.ts";
import { type Checked, checked, keyOf, skillFields } from "./calls.ts";
import type { CheckEvent, Engine, Next, Verdict } from "./engine.ts";
import { type Session, sessionOf } from "./session.ts";
import { setup } from "./setup.ts";

/** Runs the PreToolUse and PreSkillShellCommand handlers, on the input as other hooks and mods have left it. */
export async function checkCall($: Engine, event: CheckEvent, next: Next<CheckEvent, Verdict>): Promise<Verdict> {
  const { input, tool_use_id, agentId, approver } = event;
  // Without an id, another mod is only asking what the verdict would be.
  if (tool_use_id === undefined) return next(event);
  const key = keyOf(agentId, tool_use_id);
  const earlier = checked.get(key);
  checked.delete(key);
  const [verdict, session, cwd] = await Promise.all([next(event), sessionOf($, agentId), $.session.cwd()]);
  if (!session || verdict.decision === "deny") return verdict;

  // While its dialog is open, the host may check a call again.
  const isRepeat =
    approver && earlier && !objectionTo(earlier) && JSON.stringify(earlier.input) === JSON.stringify(input);
  const call = isRepeat ? earlier : await judge($, { ...event, tool_use_id, session, cwd, canAsk: !!approver }, next);
  checked.set(key, { ...call, wasPrompted: verdict.decision === "ask" || call.outcome?.decision === "ask" });
  const reason = objectionTo(call);
  if (reason !== undefined) return { decision: "deny", reason };
  return call.outcome?.decision === "ask" ? { decision: "ask", reason: paragraphs(...call.outcome.reasons) } : verdict;
}

/** The host would skip a hook that fails twice, and the call would run unchecked. */
export async function checkAfterFailure($: Engine, event: CheckEvent, next: Next<CheckEvent, Verdict>) {
  return checkCall($, event, next).catch(async (error: unknown): Promise<Verdict> => {
    const verdict = await next(event);
    const reason = `${setup.name} could not check this call: ${error}`;
    return verdict.decision === "deny" ? verdict : { decision: "ask", reason };
  });
}

export async function judge(
  $: Engine,
  call: CheckEvent & { tool_use_id: string; session: Session; cwd: string; canAsk: boolean },
  { error, signal }: { error?: unknown; signal: AbortSignal },
): Promise<Checked> {
  const { tool: tool_name, input: tool_input, tool_use_id, agentId, session, cwd } = call;
  const isSkill = SKILL_COMMAND_ID.test(tool_use_id);
  const fields = isSkill ? skillFields(agentId, tool_use_id) : { hook_event_name: "PreToolUse" };
  const input = { ...session.common, ...fields, cwd, tool_name, tool_input, tool_use_id };
  const canAsk = call.canAsk && !isSkill;
  const outcome = setup.events.includes(input.hook_event_name)
    ? await answer($, { session, input, canAsk, hasFailed: error !== undefined, signal })
    : undefined;
  return { agentId, input: tool_input, cwd, canAsk, outcome };
}

/** What the model is told, if the call must not run. */
export function objectionTo({ outcome, canAsk }: Checked): string | undefined {
  if (!outcome) return undefined;
  const { decision, reasons, context, toolInput } = outcome;
  if (decision === "deny" || (decision === "ask" && !canAsk)) return paragraphs(...reasons, ...context);
  // The build leaves such handlers to a command hook if it sees them in the mod's code.
  const isBeyondMod = toolInput !== undefined || decision === "defer";
  return isBeyondMod ? `A hook of ${setup.name} rewrote or deferred this call, which a mod cannot do.` : undefined;
}
