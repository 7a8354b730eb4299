import { paragraphs } from "../protocol/output.ts";
import { matches } from "../route.ts";
import { answer } from "./answer.ts";
import { type Checked, checked, duringSkill, keyOf } from "./calls.ts";
import { judge, objectionTo } from "./check.ts";
import type { CallEvent, CallResult, Engine, Next } from "./engine.ts";
import { type Session, sessionOf } from "./session.ts";
import { setup } from "./setup.ts";
import { toolInputOf, wasRewritten } from "./tool-input.ts";

/** Runs the tool and then the PostToolUse or PostToolUseFailure handlers. No other hook sees the result before them. */
export async function runCall($: Engine, event: CallEvent, next: Next<CallEvent, CallResult>): Promise<CallResult> {
  const { tool, tool_use_id, agentId } = event;
  const session = await sessionOf($, agentId);
  if (!session) return next(event);
  const call = await finalCheck($, event, session, next);
  const objection = objectionTo(call);
  if (objection !== undefined) return { deny: objection };

  const start = Date.now();
  const run = () => next(event);
  const result = await (tool === "Skill" ? duringSkill(agentId, tool_use_id, String(event.skill), run) : run());
  const error = result.deny ?? (result.isError ? (result.text ?? "") : undefined);
  const hook_event_name = error === undefined ? "PostToolUse" : "PostToolUseFailure";
  const context = call.outcome?.context ?? [];
  if (!isHandled(hook_event_name, tool)) return amend(result, undefined, context);

  const input = {
    ...session.common,
    ...(error === undefined ? { tool_response: result.result } : { error, is_interrupt: next.signal.aborted }),
    cwd: call.cwd,
    hook_event_name,
    tool_name: tool,
    tool_input: call.input,
    tool_use_id,
    duration_ms: Date.now() - start,
  };
  const outcome = await answer($, { session, input, canAsk: false, hasFailed: next.error !== undefined });
  const output = outcome.toolOutput ?? outcome.fields?.updatedToolOutput ?? outcome.fields?.updatedMCPToolOutput;
  return amend(result, output, [...context, ...outcome.context]);
}

/**
 * Nearly always, the call was judged at its check. But another mod can approve it before this one hears of it, and
 * whoever answers a permission prompt can rewrite it.
 */
async function finalCheck(
  $: Engine,
  event: CallEvent,
  session: Session,
  next: Next<CallEvent, CallResult>,
): Promise<Checked> {
  const { tool, tool_use_id, agentId } = event;
  const earlier = checked.get(keyOf(agentId, tool_use_id));
  checked.delete(keyOf(agentId, tool_use_id));
  if (earlier && !earlier.wasPrompted) return earlier;

  const { HOME, USERPROFILE } = session.host.env;
  const cwd = earlier?.cwd ?? (await $.session.cwd());
  const input = toolInputOf(event, cwd, HOME ?? USERPROFILE);
  if (earlier && !wasRewritten(earlier.input, input)) return earlier;
  // This is the `catch` of a hook that failed after the tool had run.
  if (next.called) return { agentId, input, cwd, canAsk: false };
  // Someone who edits a call while answering the handlers' question has answered it.
  const canAsk = earlier?.outcome?.decision === "ask";
  return judge($, { tool, input, tool_use_id, agentId, session, cwd, canAsk }, next);
}

const isHandled = (event: string, tool: string): boolean =>
  setup.events.includes(event) && setup.routes.some((route) => route.event === event && matches(route.filter, tool));

/** The result with another output, if there is one, and more context. */
function amend(result: CallResult, output: unknown, added: readonly string[]): CallResult {
  if (output === undefined && added.length === 0) return result;
  const context = [...(result.context ?? []), ...added];
  if (output === undefined && result.deny === undefined) return { ...result, context };
  if (!result.isError && result.deny === undefined) return { result: output, context };
  // A refusal is the only way to reword an error, and it takes no context beside it.
  return { deny: paragraphs(String(output ?? result.deny), ...context) };
}
