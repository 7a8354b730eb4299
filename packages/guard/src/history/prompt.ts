import { addContext, deny, type HookInput, isUserPrompt } from "@reflexkit/hook-sdk";
import { decideTurn, hash, type Ruling, workspaceAt } from "@reflexkit/rule-engine";
import { readActivity } from "../activity/log.ts";
import { logDecision } from "../decision-log.ts";
import type { Run } from "../run.ts";
import { printable } from "../text.ts";
import { closeBackgroundAttempts } from "./attempts.ts";
import { historyFacts, inCheckout } from "./facts.ts";
import { needsOf } from "./needs.ts";
import { spendOnce } from "./once.ts";
import { historyOf, latestSession } from "./state.ts";

/** A pasted log can be far longer than any request. */
const MAX_PROMPT_KEPT = 100_000;

/** Applies the prompt rules, and starts the turn unless one of them refuses the prompt. */
export async function atPrompt(run: Run, input: HookInput<"UserPromptSubmit">) {
  if (!isUserPrompt(input)) {
    await closeBackgroundAttempts(run, input);
    return [];
  }
  const { policy } = run.project;
  const { prompt: text, cwd } = input;
  const ruling = needsOf(policy).promptRules
    ? await spendOnce(run, await decideTurn({ on: "prompt", text, cwd }, policy, historyFacts(run)))
    : undefined;
  const outcome = ruling?.action && (await outcomeOf(run, ruling, text));
  if (outcome) await run.withState(logDecision(run, { tool: "prompt" }, ruling, outcome));
  if (outcome === "blocked") return [deny(printable(`reflex: ${ruling?.message}`))];
  if (outcome === "paused") return [deny(printable(`reflex: ${ruling?.message}\nSend the prompt again to go on.`))];

  await run.withState(startTurn(run, text, cwd));
  const advice = ruling?.matches.filter(({ action }) => action === "proceed") ?? [];
  return advice.map(({ message }) => addContext(message));
}

/** No host can put a question before a prompt, so `ask` pauses it too: to send it again is to say yes. */
async function outcomeOf(run: Run, { action }: Ruling, text: string) {
  if (action === "reject" || action === "proceed") return action === "reject" ? "blocked" : "advised";
  const digest = hash(text);
  const paused = await run.withState(historyOf(run).pausedPrompt.update((last) => (last === digest ? null : digest)));
  return paused ? "paused" : "passed";
}

async function startTurn(run: Run, prompt: string, cwd: string): Promise<void> {
  const { project, sessionId } = run;
  const needs = needsOf(project.policy);
  if (!needs.stopRules && !needs.changes && !needs.prompt && !needs.requirements) return;
  const { start, turn } = historyOf(run);
  const { snapshot: earlier, isOver } = await turn.get();
  const underWay = isOver ? undefined : earlier;
  // Once the agent has worked, it is too late for the session's first snapshot.
  const isFirst = needs.changes && !(await start.get()) && !(await readActivity(project.store, sessionId)).calls[0];
  const { root } = await workspaceAt(cwd, project.policy);
  const now = (isFirst || (needs.stopRules && !underWay)) && (await inCheckout(run, (node) => node.takeSnapshot(root)));
  await Promise.all([
    isFirst && now && start.set(now),
    latestSession(project).set(sessionId),
    turn.set({
      rounds: 0,
      heard: [],
      snapshot: (needs.stopRules && (underWay ?? now)) || undefined,
      prompt: needs.prompt ? prompt.slice(0, MAX_PROMPT_KEPT) : undefined,
    }),
  ]);
}
