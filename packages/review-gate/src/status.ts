import type { Store } from "@reflexkit/session-store";
import { type Counts, countsOf } from "./counts.ts";
import { projectState } from "./state.ts";

export type { Counts };

/**
 * Counts for a status line, from the store alone, so that it runs without Node. They are as of the gate's last look at
 * the files. `stateKey` is the one that the gate was given.
 */
export async function readStatus(store: Store, stateKey: string, now = Date.now()): Promise<Counts> {
  return countsOf(projectState(store, stateKey), now);
}
