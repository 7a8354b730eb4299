import { isAlive } from "../calls/leases.ts";
import type { SessionContext } from "../context.ts";
import { cancelBackgroundReviews, sessionsIn } from "./state.ts";

/** A session that has been idle this long is taken to be closed. */
const IDLE_MS = 3_600_000;

/**
 * Gives what has become of another session. One that is `present` answers for its own work. Of one that is `idle`, it
 * is only known that its last turn ended before `since`.
 */
export async function presenceSince({ shared }: SessionContext, since: number) {
  const sessions = await sessionsIn(shared).read();
  return (id: string): "present" | "idle" | "gone" => {
    const { closed, pid, endedAt = Date.now() } = sessions.get(id) ?? { closed: true };
    if (closed || Date.now() - endedAt > IDLE_MS || (pid && !isAlive(pid))) return "gone";
    return pid || endedAt >= since ? "present" : "idle";
  };
}

export const noteStart = ({ shared, session, hostPid }: SessionContext, roots: string[]): Promise<void> =>
  sessionsIn(shared).set(session, { roots: [...new Set(roots)], pid: hostPid });

/** The files are the user's again, so a background review that is still waiting must not run. */
export async function noteEnd({ own, shared, session }: SessionContext, closed = false): Promise<void> {
  await cancelBackgroundReviews(own);
  await sessionsIn(shared).update((sessions) => {
    sessions.set(session, { roots: [], endedAt: Date.now(), ...sessions.get(session), closed });
  });
}
