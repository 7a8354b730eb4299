import type { Store } from "@reflexkit/session-store";
import { type Counts, countsOf } from "./counts.ts";
import { projectState } from "./state.ts";

export type { Counts };

/**
 * Counts for a status line, from the store alone, so that it runs without Node. They are as of the gate's last look at
 * the files. `project` is the real path of the repository's main checkout, or of the project folder outside git.
 */
export async function readStatus(store: Store, project: string, now = Date.now()): Promise<Counts> {
  return countsOf(projectState(store, project), now);
}
