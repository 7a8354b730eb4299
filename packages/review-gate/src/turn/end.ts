import { dirname } from "node:path";
import type { SessionContext } from "../context.ts";
import { locate } from "../git/locate.ts";
import { mutate, type Turn } from "../state.ts";
import { surveyTurn } from "./survey.ts";

/** The baselines stay, since another hook may yet continue the turn. */
export async function endTurn(context: SessionContext, changes: Partial<Turn> = {}): Promise<void> {
  const roots = await mutate(context.turn, (turn) => {
    Object.assign(turn, { ended: true, leftover: [] }, changes);
    return turn.baselines.map(({ root }) => root);
  });
  await context.sessions.set(context.session, { roots, endedAt: context.clock.now() });
}

/** Sets the agent's work aside for the next turn, so that it is not mixed with what the user does until then. */
export async function interrupt(context: SessionContext, { running = false } = {}): Promise<void> {
  const turn = await context.turn.get();
  if (turn.ended && !running) return;
  const { changes } = await surveyTurn(context, turn);
  const leftover = changes.map(({ path, base, current }) => {
    for (const content of [base, current]) context.snapshots.save(content);
    return { path, root: locate(dirname(path))?.root, before: base.version, after: current.version };
  });
  // A queued prompt runs at once, so the turn simply goes on.
  const goesOn = await mutate(context.turn, (latest) => {
    const { queued } = latest;
    latest.queued = false;
    return queued && !latest.ended;
  });
  if (!goesOn) await endTurn(context, { leftover });
}
