import { addContext, ask, createHooks, deny, type Hooks, tellUser } from "@reflexkit/hook-sdk";
import { type Decision, decide } from "@reflexkit/rule-engine";
import { StoreError } from "@reflexkit/session-store";
import type { Call, Outcome } from "./call.ts";
import { logDecision } from "./decision-log.ts";
import { settingsNotice, stateNotice } from "./notices.ts";
import { takePause } from "./pauses.ts";
import { type GuardOptions, type Run, startRun } from "./run.ts";
import { noteRunMode } from "./run-mode.ts";
import { contextFor, lineForUser, reasonFor } from "./wording.ts";

/** Checks each tool call, and each shell command in a skill's text, against the rules. It never grants a permission. */
export function guardCalls(options: GuardOptions = {}): Hooks {
  return createHooks()
    .on("PreToolUse", { name: "guard" }, async (call, context) => {
      const { outcome, reason, advice, lines } = await guard(call, await startRun(options, call.session_id, context));
      return [reason !== undefined && (outcome === "asked" ? ask : deny)(reason), ...advice.map(addContext), ...lines];
    })
    .on("PreSkillShellCommand", { name: "guard" }, async (call, context) => {
      const { reason, lines } = await guard(call, await startRun(options, call.session_id, context));
      return [reason !== undefined && deny(reason), ...lines];
    });
}

async function guard(call: Call, run: Run) {
  const { project, context } = run;
  const decision = await decide({ tool: call.tool_name, input: call.tool_input, cwd: call.cwd }, project.policy);
  run.yieldToNode();
  const lines = [await settingsNotice(project, call.session_id)];

  // A decision stands whatever becomes of the state.
  const withState = <T>(work: Promise<T>) =>
    work.catch(async (error: unknown) => {
      const fault = error instanceof StoreError ? error : new StoreError("io", `State was not saved: ${error}`);
      lines.push(await stateNotice(project, call.session_id, fault));
      return undefined;
    });
  // A pause that cannot be remembered could never be passed, so it only advises.
  const pause = decision.action === "pause" ? await withState(takePause(project, call, decision, context)) : undefined;
  const outcome = pause ?? outcomeOf(decision, call);
  await Promise.all([
    outcome && withState(logDecision(project, call, decision, outcome)),
    withState(noteRunMode(project, call.session_id, context.inProcess)),
  ]);

  lines.push(lineForUser(outcome, decision, project.policy.workspace));
  return {
    outcome,
    reason: reasonFor(outcome, decision),
    advice: contextFor(outcome, decision),
    lines: lines.map((line) => line !== undefined && tellUser(line)),
  };
}

function outcomeOf({ action }: Decision, call: Call): Outcome | undefined {
  // The host cannot ask about a skill's shell command.
  if (action === "ask") return call.hook_event_name === "PreToolUse" ? "asked" : "blocked";
  return action && (action === "reject" ? "blocked" : "advised");
}
