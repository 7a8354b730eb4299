import type { Match, Ruling } from "@reflexkit/rule-engine";
import type { Run } from "../run.ts";
import { needsOf } from "./needs.ts";
import { firedKey, historyOf } from "./state.ts";

/**
 * Marks the `once` rules whose message is about to be read. A subagent has a conversation of its own, and so hears
 * each for itself. Of several calls at the same moment, only the first keeps the advice.
 */
export async function spendOnce<Given extends Ruling>(run: Run, ruling: Given, agent?: string): Promise<Given> {
  const { policy } = run.project;
  if (!needsOf(policy).once) return ruling;
  const mayRun = ruling.action !== "reject" && ruling.action !== "pause";
  const isRead = ({ action }: Match) => action === ruling.action || (action === "proceed" && mayRun);
  const isOnce = ({ rule }: Match) =>
    policy.rules.some(({ definition }) => definition.once && definition.name === rule);
  const spent = ruling.matches.filter((match) => isRead(match) && isOnce(match));
  if (spent.length === 0) return ruling;

  const late = await run.withState(
    historyOf(run).fired.update((fired) => {
      const taken = spent.filter(({ rule, action }) => action === "proceed" && fired.has(firedKey(agent, rule)));
      for (const { rule } of spent) fired.set(firedKey(agent, rule), true);
      return taken;
    }),
  );
  const matches = ruling.matches.filter((match) => !late?.includes(match));
  return { ...ruling, matches, action: matches[0]?.action };
}

/** A summary may have lost their messages. */
export async function rearmOnce(run: Run): Promise<void> {
  if (needsOf(run.project.policy).once) await run.withState(historyOf(run).fired.update((fired) => fired.clear()));
}
