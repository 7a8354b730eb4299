import type { Store } from "@reflexkit/session-store";
import { projectState } from "./state.ts";

/**
 * Counts for a status line, from the store alone, so that it runs without Node. They are as of the gate's last look at
 * the files. `project` is the real path of the repository's main checkout, or of the project folder outside git.
 */
export async function readStatus(
  store: Store,
  project: string,
  now = Date.now(),
): Promise<{ running: number; open: number }> {
  const { running, ledger } = projectState(store, project);
  const [{ runs }, { findings }] = await Promise.all([running.get(), ledger.get()]);
  return {
    running: runs.filter(({ until }) => until > now).length,
    open: findings.filter(({ closed }) => !closed).length,
  };
}
