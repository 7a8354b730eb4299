import { recordEnd } from "./activity/record.ts";
import type { FinishedCall } from "./call.ts";
import type { Run } from "./run.ts";

export async function afterCall(run: Run, call: FinishedCall) {
  await run.withState(recordEnd(run, call));
  return [];
}
