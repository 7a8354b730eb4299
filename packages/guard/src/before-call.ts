import { type Decision, decide } from "@reflexkit/rule-engine";
import { recordStart } from "./activity/record.ts";
import type { Call, Outcome } from "./call.ts";
import { logDecision } from "./decision-log.ts";
import { settingsNotice } from "./notices.ts";
import { takePause } from "./pauses.ts";
import type { Run } from "./run.ts";
import { noteRunMode } from "./run-mode.ts";
import { contextFor, lineForUser, reasonFor } from "./wording.ts";

/** Decides on a call, and then keeps the state that follows from the decision. */
export async function beforeCall(run: Run, call: Call) {
  const { project, context, sessionId, withState } = run;
  const decision = await decide({ tool: call.tool_name, input: call.tool_input, cwd: call.cwd }, project.policy);
  await run.yieldToNode();

  run.tell(await settingsNotice(project, sessionId));
  // A pause that cannot be remembered could never be passed, so it only advises.
  const pause = decision.action === "pause" ? await withState(takePause(project, call, decision, context)) : undefined;
  const outcome = pause ?? outcomeOf(decision, call.hook_event_name === "PreToolUse" && context.can.ask);
  const mayRun = outcome !== "blocked" && outcome !== "paused";
  const started = mayRun && recordStart(run, call, decision);
  // In a process that lasts, the record is written while the call runs, and the call's end reports a fault.
  if (started && context.inProcess) started.catch(() => {});
  await Promise.all([
    started && !context.inProcess && withState(started),
    outcome && withState(logDecision(project, call, decision, outcome)),
    withState(noteRunMode(project, sessionId, context.inProcess)),
  ]);

  run.tell(lineForUser(outcome, decision, project.policy.workspace));
  return { outcome, reason: reasonFor(outcome, decision, call), advice: contextFor(outcome, decision) };
}

function outcomeOf({ action }: Decision, canAsk: boolean): Outcome | undefined {
  if (action === "ask") return canAsk ? "asked" : "blocked";
  return action && (action === "reject" ? "blocked" : "advised");
}
