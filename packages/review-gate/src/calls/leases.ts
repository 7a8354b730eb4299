import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../context.ts";
import { type Lease, type Run, runsIn } from "./state.ts";

const POLL_MS = 100;
const SPARE_SECONDS = 30;

/** A lease for this process that outlasts so many calls, one after another. */
export const newLease = ({ clock, settings }: Context, calls: number): Lease => ({
  id: randomUUID(),
  pid: process.pid,
  until: clock.now() + (calls * settings.callTimeoutSeconds + SPARE_SECONDS) * 1000,
});

export const liveLeases = <T extends Lease>({ clock }: Context, leases: T[]): T[] =>
  leases.filter(({ pid, until }) => until > clock.now() && isAlive(pid));

/** The project's reviews that are under way, in any process. */
export const liveRuns = async (context: Context): Promise<Run[]> =>
  liveLeases(context, (await runsIn(context.shared).get()).runs);

/** Lists a review as under way while `job` runs. Each of its calls may wait for a slot as long as it may then take. */
export async function whileListed<T>(context: Context, calls: number, files: Run["files"], job: () => Promise<T>) {
  const run = { ...newLease(context, 2 * calls), files };
  const running = runsIn(context.shared);
  await running.update(({ runs }) => ({ runs: [...liveLeases(context, runs), run] }));
  try {
    return await job();
  } finally {
    await running.update(({ runs }) => ({ runs: runs.filter(({ id }) => id !== run.id) }));
  }
}

export const pollPause = (): Promise<void> => sleep(POLL_MS);

/** Runs `job` with a signal that aborts after `seconds`, or when `outer` does. */
export async function withDeadline<T>(
  seconds: number,
  outer: AbortSignal | undefined,
  job: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const timeout = new DOMException(`The reviewer gave no answer within ${seconds} s.`, "TimeoutError");
  const timer = setTimeout(() => controller.abort(timeout), seconds * 1000);
  const forward = () => controller.abort(outer?.reason);
  if (outer?.aborted) forward();
  outer?.addEventListener("abort", forward);
  try {
    return await job(controller.signal);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", forward);
  }
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container without an init process, a killed process stays a zombie for good.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
