import { recordEnd } from "./activity/record.ts";
import type { FinishedCall } from "./call.ts";
import { closeAttempts } from "./history/attempts.ts";
import type { Run } from "./run.ts";
import { maskResult } from "./secrets/output.ts";

export async function afterCall(run: Run, call: FinishedCall) {
  await closeAttempts(run, call);
  await run.withState(recordEnd(run, call));
  return maskResult(run, call);
}
