import type { SessionContext } from "../context.ts";
import { updateBacklog } from "./carry.ts";
import { hasLateWork } from "./doings.ts";
import { noteEnd } from "./presence.ts";
import { turnIn } from "./state.ts";
import { type Collection, collected, following, interrupted, type Turn } from "./turn.ts";
import { workOf } from "./work.ts";

export interface Interruption {
  /** The agent was at work, even if its last stop was let through. False means that the session closes. */
  running?: boolean;
  /** When it happened, if this call may come late. A turn that has been prompted since is left alone. */
  at?: number;
}

/** Ends a turn without a stop. The agent's work is set aside, so that it is not mixed with what the user does next. */
export async function interrupt(context: SessionContext, { running, at }: Interruption = {}): Promise<void> {
  const turns = turnIn(context.own);
  const turn = await turns.get();
  const isLate = ({ promptedAt }: Turn) =>
    promptedAt !== turn.promptedAt || promptedAt >= (at ?? Number.POSITIVE_INFINITY);
  if (isLate(turn) || turn.startedAt === 0) return;
  if (turn.ended && !running) {
    await noteEnd(context, running === false);
    if (running === false && (await hasLateWork(context, turn))) await setAside(context, following(turn));
    return;
  }
  const collection = await setAside(context, turn);
  const { ended } = await turns.update((latest) =>
    isLate(latest) ? latest : interrupted(collected(latest, collection)),
  );
  if (ended) await noteEnd(context, running === false);
}

/** Puts what the agent has changed, and no review has judged, in the backlog. */
export async function setAside(context: SessionContext, turn: Turn): Promise<Collection> {
  const { changes, collectedAt, carried } = await workOf(context, turn);
  const judged = new Set(turn.changed.flatMap((file) => (file.judged ? file.version + file.path : [])));
  const changed = changes.map(({ path, after: { version } }) => ({
    path,
    version,
    judged: judged.has(version + path),
  }));
  const unjudged = changes.filter((change, index) => !changed[index]?.judged && !change.inherited);
  await updateBacklog(
    context,
    turn,
    unjudged,
    carried.filter(({ inherited }) => !inherited),
  );
  return { collectedAt, carried, changed };
}
