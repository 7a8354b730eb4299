import { dirname } from "node:path";
import { screenChanges } from "../content/change.ts";
import { Screen } from "../content/screen.ts";
import type { SessionContext } from "../context.ts";
import { locate } from "../git/locate.ts";
import { type Edit, mutate, type Turn } from "../state.ts";
import { unscreenedChanges } from "./survey.ts";

export interface Interruption {
  /** The agent was at work, even if its last stop was let through. */
  running?: boolean;
  /** When it happened, if this call may come late. A turn that has been prompted since is left alone. */
  at?: number;
}

/** Ends the turn, if `decide` agrees. The baselines stay, since another hook may yet continue it. */
export async function endTurn(
  context: SessionContext,
  decide: (turn: Turn) => boolean,
  leftover: Edit[] = [],
): Promise<void> {
  const roots = await mutate(context.turn, (turn) => {
    if (!decide(turn)) return undefined;
    Object.assign(turn, { ended: true, leftover });
    return turn.baselines.map(({ root }) => root);
  });
  if (!roots) return;
  // The files are the user's again, so a review that is still waiting would take their changes for the agent's.
  await cancelWaitingReviews(context);
  await context.sessions.set(context.session, { roots, endedAt: context.clock.now() });
}

export async function cancelWaitingReviews({ pace }: SessionContext): Promise<void> {
  await pace.update((current) => ({ ...current, stops: current.stops + 1 }));
}

/** Sets the agent's work aside for the next turn, so that it is not mixed with what the user does until then. */
export async function interrupt(context: SessionContext, { running, at }: Interruption = {}): Promise<void> {
  const turn = await context.turn.get();
  const isLate = ({ promptedAt }: Turn) =>
    promptedAt !== turn.promptedAt || (promptedAt ?? 0) >= (at ?? Number.POSITIVE_INFINITY);
  if ((turn.ended && !running) || isLate(turn)) return;
  // Nothing is sent now, so the withheld files that are already known will do.
  const { changes } = await screenChanges(await Screen.open(context), (await unscreenedChanges(context, turn)).changes);
  const leftover = changes.map(({ path, base, current }) => {
    for (const content of [base, current]) context.snapshots.save(content);
    return { path, root: locate(dirname(path))?.root, before: base.version, after: current.version };
  });
  const decide = (latest: Turn) => {
    if (isLate(latest)) return false;
    // A queued prompt runs at once, so the turn simply goes on.
    const goesOn = latest.queued && !latest.ended;
    latest.queued = false;
    return !goesOn;
  };
  await endTurn(context, decide, leftover);
}
