import { type HookInput, keepGoing } from "@reflexkit/hook-sdk";
import { decideTurn, type Match, workspaceAt } from "@reflexkit/rule-engine";
import { readActivity } from "../activity/log.ts";
import { logDecision } from "../decision-log.ts";
import type { Project } from "../project.ts";
import type { GuardOptions, Run } from "../run.ts";
import { printable } from "../text.ts";
import { isAwaited } from "./attempts.ts";
import { historyFacts, inCheckout, snapshotFor } from "./facts.ts";
import { needsOf } from "./needs.ts";
import { spendOnce } from "./once.ts";
import { historyOf, type TurnRecord } from "./state.ts";

const DEFAULT_ROUNDS = { limit: 3, spent: 0 };

/** Sends the agent back to work while a stop rule fires and rounds are left. Otherwise it tells the user what is unmet. */
export async function atStop(run: Run, input: HookInput<"Stop">, { rounds }: GuardOptions) {
  const { project, sessionId: session } = run;
  if (!needsOf(project.policy).stopRules) return [];
  const { turn } = historyOf(run);
  const record = await run.withState(turn.get());
  // The agent has heard what is unmet and waits for it. The task's end wakes it, and it then stops again.
  if (record?.rounds && (await isAwaited(run, input.background_tasks))) {
    run.tell("reflex: A command that a rule requires is still running. The stop rules apply again when it has ended.");
    return [];
  }
  const fired = (await hasAgentChanged(run, input.cwd, record)) ? await firingRules(run, input) : [];
  const unheard = fired.filter(({ rule }) => !record?.heard.includes(rule));

  const blocking = fired.filter(
    (match) => match.action === "reject" || (match.action === "pause" && unheard.includes(match)),
  );
  const { limit, spent } = (blocking.length > 0 && (await rounds?.(project, session))) || DEFAULT_ROUNDS;
  const round = (record?.rounds ?? 0) + spent + 1;
  const blocks = blocking.length > 0 && round <= limit && run.context.can.keepGoing;
  const said = blocks ? blocking : unheard;
  const saved = await run.withState(
    turn.update((last) => ({
      ...last,
      isOver: !blocks,
      rounds: last.rounds + Number(blocks),
      heard: [...last.heard, ...said.flatMap(({ rule, action }) => (blocks && action === "reject" ? [] : rule))],
    })),
  );
  const [first] = said;
  if (!first) return [];

  // Rounds that cannot be counted would never end.
  const outcome = !blocks || !saved ? "advised" : first.action === "pause" ? "paused" : "blocked";
  const ruling = { action: first.action, matches: said, message: said.map(({ message }) => message).join("\n") };
  await Promise.all([
    ...said.map((match) => spendOnce(run, { ...ruling, action: match.action, matches: [match] })),
    run.withState(logDecision(run, { tool: "stop", text: "the end of the turn" }, ruling, outcome)),
  ]);
  if (outcome !== "advised")
    return [keepGoing(`reflex: Before you stop (round ${round} of ${limit}):\n${ruling.message}\n${IF_IT_CANNOT}`)];
  const lead = blocking.length > 0 ? "The turn has ended with rules unmet." : "At the end of this turn:";
  run.tell(printable(`reflex: ${lead}\n${ruling.message}`));
  return [];
}

const IF_IT_CANNOT = "If that cannot be done, tell the user why.";

/** An interrupt ends the turn with no stop. */
export async function atInterrupt(run: Run): Promise<void> {
  if (needsOf(run.project.policy).stopRules) await historyOf(run).turn.update((last) => ({ ...last, isOver: true }));
}

/** How often stop rules have sent the agent back to work since the user's last prompt. */
export async function stopRounds(project: Project, sessionId: string): Promise<number> {
  return needsOf(project.policy).stopRules ? (await historyOf({ project, sessionId }).turn.get()).rounds : 0;
}

async function firingRules(run: Run, input: HookInput<"Stop">): Promise<readonly Match[]> {
  const event = { on: "stop", text: input.last_assistant_message ?? "", cwd: input.cwd } as const;
  return (await decideTurn(event, run.project.policy, historyFacts(run))).matches;
}

/** When that cannot be told, the rules apply. */
async function hasAgentChanged(run: Run, cwd: string, record: TurnRecord | undefined): Promise<boolean> {
  const activity = await run.withState(readActivity(run.project.store, run.sessionId));
  if (!activity) return true;
  const since = record?.snapshot?.at ?? activity.turnStart ?? 0;
  // A server that an earlier turn left running would make each of the user's edits the agent's.
  const calls = activity.calls.filter(({ start, end = Infinity, background }) => (background ? start : end) >= since);
  if (calls.length === 0) return false;
  const { root } = await workspaceAt(cwd, run.project.policy);
  const changed = await inCheckout(run, async (node) =>
    node.hasAgentChanged(await snapshotFor(root, record?.snapshot, "turnStart", run, node), calls),
  );
  return changed ?? true;
}
