import { addContext, ask, createHooks, deny, type HookContext, type Hooks, tellUser } from "@reflexkit/hook-sdk";
import type { Decision } from "@reflexkit/rule-engine";
import { StoreError } from "@reflexkit/session-store";
import { settingsNotice, stateNotice } from "../notices.ts";
import type { OpenProject } from "../project.ts";
import type { Call, Outcome } from "./call.ts";
import { logDecision } from "./decision-log.ts";
import { createJudge, type Judgement } from "./judge.ts";
import { noteGuardPath } from "./path.ts";
import { takePause } from "./pauses.ts";
import { contextFor, lineForUser, reasonFor } from "./wording.ts";

/** Holds each tool call, and each shell command in a skill's text, against the rules. It never grants a permission. */
export function guardHooks({ openProject }: { openProject: OpenProject }): Hooks {
  const judge = createJudge(openProject);
  return createHooks()
    .on("PreToolUse", { name: "guard" }, async (call, context) => {
      const { outcome, reason, advice, lines } = await guard(call, context, await judge(call, context));
      return [reason !== undefined && (outcome === "asked" ? ask : deny)(reason), ...advice.map(addContext), ...lines];
    })
    .on("PreSkillShellCommand", { name: "guard" }, async (call, context) => {
      const { reason, lines } = await guard(call, context, await judge(call, context));
      return [reason !== undefined && deny(reason), ...lines];
    });
}

async function guard(call: Call, context: HookContext, { project, decision }: Judgement) {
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
    withState(noteGuardPath(project, call.session_id, context.inProcess)),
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
