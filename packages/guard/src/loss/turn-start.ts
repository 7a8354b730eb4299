import type { Store } from "@reflexkit/session-store";
import { type Uncommitted, uncommittedIn } from "@reflexkit/worktree/loss";

/** What was uncommitted when the user gave a prompt. */
export interface TurnStart extends Uncommitted {
  at: number;
}

const logOf = (store: Store, sessionId: string) =>
  store.session(sessionId).log<TurnStart>("uncommitted", { maxRecords: 50, maxBytes: 2 * 1024 * 1024 });

/** Nothing else can tell later that a file which the agent's formatter changed had no work of the user's in it. */
export async function noteUncommitted(store: Store, sessionId: string, cwd: string): Promise<void> {
  const at = Date.now();
  const found = await uncommittedIn(cwd);
  if (found) await logOf(store, sessionId).append({ at, ...found });
}

export const readTurnStarts = (store: Store, sessionId: string): Promise<TurnStart[]> => logOf(store, sessionId).read();
