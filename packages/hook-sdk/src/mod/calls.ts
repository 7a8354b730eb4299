import type { Outcome } from "../outcome.ts";
import { callOf, SKILL_COMMAND_ID } from "../protocol/call-id.ts";
import { paragraphs } from "../protocol/output.ts";
import { matches } from "../route.ts";
import type { Fields } from "../values.ts";
import { answer } from "./answer.ts";
import type { CallEvent, CallResult, CheckEvent, Engine, Next, Verdict } from "./engine.ts";
import { sessionOf } from "./session.ts";
import { setup } from "./setup.ts";

/** A call between its check and its run. */
interface Checked {
  agentId: string | undefined;
  input: Fields;
  cwd: string;
  outcome?: Outcome;
}

/** Stands for the id of a skill that the user typed, which no tool call invoked. */
export const TYPED = "typed";

// Some gateways number each message's calls from zero, so an id means nothing without its agent.
const keyOf = (agentId: string | undefined, id: string) => `${agentId} ${id}`;
const checked = new Map<string, Checked>();
/** The names of the skills that are being expanded, which the check of their shell commands does not carry. */
const skills = new Map<string, string>();

/** Drops the calls of an agent's last turn that were refused after their check. */
export function forgetCalls(agentId: string | undefined): void {
  for (const [key, call] of checked) if (call.agentId === agentId) checked.delete(key);
}

export async function duringSkill<T>(agentId: string | undefined, id: string, name: string, expand: () => Promise<T>) {
  skills.set(keyOf(agentId, id), name);
  return expand().finally(() => skills.delete(keyOf(agentId, id)));
}

/** Runs the PreToolUse and PreSkillShellCommand handlers, on the input as other hooks and mods have left it. */
export async function checkCall($: Engine, event: CheckEvent, next: Next<CheckEvent, Verdict>): Promise<Verdict> {
  const { tool: tool_name, input: tool_input, tool_use_id, agentId, approver } = event;
  // Without an id, another mod is only asking what the verdict would be.
  if (tool_use_id === undefined) return next(event);
  const [verdict, session, cwd] = await Promise.all([next(event), sessionOf($, agentId), $.session.cwd()]);
  if (!session || verdict.decision === "deny") return verdict;

  const key = keyOf(agentId, tool_use_id);
  const earlier = checked.get(key);
  // While its dialog is open, the host may check a call again.
  if (approver && earlier?.outcome && JSON.stringify(earlier.input) === JSON.stringify(tool_input)) {
    return toVerdict(earlier.outcome, verdict);
  }
  const isSkill = SKILL_COMMAND_ID.test(tool_use_id);
  const fields = isSkill ? skillFields(agentId, tool_use_id) : { hook_event_name: "PreToolUse" };
  const input = { ...session.common, ...fields, cwd, tool_name, tool_input, tool_use_id };
  const [canAsk, hasFailed] = [approver !== undefined && !isSkill, next.error !== undefined];
  const outcome = setup.events.includes(input.hook_event_name)
    ? await answer($, { session, input, canAsk, hasFailed, signal: next.signal })
    : undefined;
  if (outcome?.decision === "deny" || isSkill) checked.delete(key);
  else checked.set(key, { agentId, input: tool_input, cwd, outcome });
  return outcome ? toVerdict(outcome, verdict) : verdict;
}

function skillFields(agentId: string | undefined, id: string) {
  const byClaude = skills.get(keyOf(agentId, callOf(id)));
  const typed = byClaude === undefined ? skills.get(keyOf(agentId, TYPED)) : undefined;
  const invoked_by = typed === undefined ? "claude" : "user";
  return { hook_event_name: "PreSkillShellCommand", command_name: byClaude ?? typed ?? "", invoked_by };
}

function toVerdict({ decision, reasons, context, toolInput }: Outcome, beneath: Verdict): Verdict {
  if (decision === "deny") return { decision, reason: paragraphs(...reasons, ...context) };
  // The build leaves such handlers to a command hook if it sees them in the mod's code.
  if (toolInput || decision === "defer") {
    return {
      decision: "deny",
      reason: `A hook of ${setup.name} rewrote or deferred this call, which a mod cannot do.`,
    };
  }
  return decision === "ask" ? { decision, reason: paragraphs(...reasons) } : beneath;
}

/** Runs the tool and then the PostToolUse or PostToolUseFailure handlers. No other hook sees the result before them. */
export async function runCall($: Engine, event: CallEvent, next: Next<CallEvent, CallResult>): Promise<CallResult> {
  const { tool: tool_name, tool_use_id, agentId, ...asSent } = event;
  const call = checked.get(keyOf(agentId, tool_use_id));
  checked.delete(keyOf(agentId, tool_use_id));
  const start = Date.now();
  const result = await (tool_name === "Skill"
    ? duringSkill(agentId, tool_use_id, String(asSent.skill), () => next(event))
    : next(event));
  const duration_ms = Date.now() - start;

  const error = result.deny ?? (result.isError ? (result.text ?? "") : undefined);
  const hook_event_name = error === undefined ? "PostToolUse" : "PostToolUseFailure";
  const session = isHandled(hook_event_name, tool_name) ? await sessionOf($, agentId) : undefined;
  if (!session) return amend(result, undefined, call?.outcome?.context ?? []);

  const input = {
    ...session.common,
    ...(error === undefined ? { tool_response: result.result } : { error, is_interrupt: next.signal.aborted }),
    cwd: call?.cwd ?? (await $.session.cwd()),
    hook_event_name,
    tool_name,
    tool_input: call?.input ?? asSent,
    tool_use_id,
    duration_ms,
  };
  const outcome = await answer($, { session, input, canAsk: false, hasFailed: next.error !== undefined });
  const output = outcome.toolOutput ?? outcome.fields?.updatedToolOutput ?? outcome.fields?.updatedMCPToolOutput;
  return amend(result, output, [...(call?.outcome?.context ?? []), ...outcome.context]);
}

const isHandled = (event: string, tool: string): boolean =>
  setup.events.includes(event) &&
  setup.hooks.routes.some((route) => route.event === event && route.lane === "wait" && matches(route.filter, tool));

/** The result with another output, if there is one, and more context. */
function amend(result: CallResult, output: unknown, added: readonly string[]): CallResult {
  if (output === undefined && added.length === 0) return result;
  const context = [...(result.context ?? []), ...added];
  if (output === undefined && result.deny === undefined) return { ...result, context };
  // A refusal is the only way to reword an error, and it takes no context beside it.
  if (result.isError || result.deny !== undefined)
    return { deny: paragraphs(String(output ?? result.deny), ...context) };
  return { result: output, context };
}
