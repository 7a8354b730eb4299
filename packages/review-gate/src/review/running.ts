import { liveLeases, newLease } from "../calls/leases.ts";
import type { Context } from "../context.ts";
import type { Run } from "../state.ts";
import type { Batch } from "./batches.ts";

/** Each of its calls may wait for a slot as long as it may then take. */
export const newRun = (context: Context, batches: Batch[], files: Run["files"] = []): Run => ({
  ...newLease(context, 2 * batches.flatMap(({ diffs }) => diffs).length),
  files,
});

/** The project's reviews that are under way, in any process. */
export const liveRuns = async (context: Context): Promise<Run[]> =>
  liveLeases(context, (await context.running.get()).runs);

export const endRun = ({ running }: Context, run: Run) =>
  running.update(({ runs }) => ({ runs: runs.filter(({ id }) => id !== run.id) }));
