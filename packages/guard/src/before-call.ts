import { type Decision, decide } from "@reflexkit/rule-engine";
import { recordStart } from "./activity/record.ts";
import type { Call, Outcome } from "./call.ts";
import { logDecision } from "./decision-log.ts";
import { openAttempts } from "./history/attempts.ts";
import { historyFacts } from "./history/facts.ts";
import { spendOnce } from "./history/once.ts";
import { watchLoss } from "./loss/watch.ts";
import { settingsNotice } from "./notices.ts";
import { takePause } from "./pauses.ts";
import type { Run } from "./run.ts";
import { noteRunMode } from "./run-mode.ts";
import { describeEnvFiles } from "./secrets/env-names.ts";
import { exposedSecrets } from "./secrets/exposure.ts";
import { prepareMasking } from "./secrets/output.ts";
import { contextFor, lineForUser, reasonFor } from "./wording.ts";

/** Decides on a call, and then keeps the state that follows from the decision. */
export async function beforeCall(run: Run, call: Call) {
  const { project, context, sessionId, withState } = run;
  const canAsk = call.hook_event_name === "PreToolUse" && context.can.ask;
  const { decision, loss } = await judge(run, call, canAsk);

  run.tell(await settingsNotice(project, sessionId));
  // A pause that cannot be remembered could never be passed, so it only advises.
  const pause = decision.action === "pause" ? await withState(takePause(project, call, decision, context)) : undefined;
  const outcome = pause ?? outcomeOf(decision, canAsk);
  const mayRun = outcome !== "blocked" && outcome !== "paused";
  const logged = { agent: call.agent_id, tool: call.tool_name, text: call.tool_input.command };
  await Promise.all([
    mayRun && prepare(run, call, decision),
    outcome && withState(logDecision(run, logged, decision, outcome, call)),
    context.hostName === "claude" && withState(noteRunMode(project, sessionId, context.inProcess || context.forMod)),
  ]);

  run.tell(lineForUser(outcome, decision, project.policy));
  if (mayRun && outcome !== "asked") run.tell(loss?.line());
  const details = [decision.message, loss?.describe(), ...(await describeEnvFiles(project, decision))];
  const message = details.filter(Boolean).join("\n");
  return { outcome, reason: reasonFor(outcome, { ...decision, message }, call), advice: contextFor(outcome, decision) };
}

/** Fetches the facts that the rules ask for, and saves a copy of what the call would destroy. */
async function judge(run: Run, call: Call, canAsk: boolean) {
  const { tool_name: tool, tool_input: input, agent_id: agent, cwd } = call;
  const losses = watchLoss(run);
  const facts = { ...historyFacts(run, agent), loss: losses.fact, exposedSecrets: exposedSecrets(run) };
  const decideNow = () => decide({ tool, input, cwd }, run.project.policy, facts);
  const first = await decideNow();
  const loss = await losses.of(first);
  await run.yieldToNode();

  // That a copy could not be kept is one more fact for the rules.
  const isUnsaved = loss && (canAsk || first.action !== "ask") && !(await loss.save(call));
  return { decision: await spendOnce(run, isUnsaved ? await decideNow() : first, agent), loss };
}

/** Gets ready for a call that may now run. */
async function prepare(run: Run, call: Call, decision: Decision): Promise<void> {
  prepareMasking(run, call);
  const started = recordStart(run, call, decision);
  // In a process that lasts, the record is written while the call runs, and the call's end reports a fault.
  if (run.context.inProcess) started.catch(() => {});
  else await run.withState(started);
  await run.withState(openAttempts(run, call, decision));
}

function outcomeOf({ action }: Decision, canAsk: boolean): Outcome | undefined {
  if (action === "ask") return canAsk ? "asked" : "blocked";
  return action && (action === "reject" ? "blocked" : "advised");
}
