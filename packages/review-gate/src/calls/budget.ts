// When the reviewer may be called, and what follows from its reply. Nothing here reads a clock or a disk.
import type { Failure, Reply } from "../options.ts";
import type { GateSettings } from "../settings.ts";
import type { Budget } from "./state.ts";

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
/** A failure that took this long has been retried many times by the reviewer's own client. */
const SLOW_FAILURE_MS = 20_000;
/** These say nothing about the provider's health. */
const NO_OUTAGE = ["aborted", "too-large"];

/**
 * Who waits for a call. A stop may use the reserve. A review on demand may also try during a pause, since the user may
 * have logged in.
 */
export type Priority = "advice" | "background" | "stop" | "demand";

export const callsToday = ({ calls }: Budget, now: number): number[] => calls.filter((at) => now - at < DAY_MS);

export function refusalOf(
  budget: Budget,
  settings: GateSettings,
  priority: Priority,
  now: number,
): Failure | undefined {
  const { paused } = budget;
  const mayTry = priority === "demand" || (priority === "background" && now >= (paused?.retryAt ?? Number.NaN));
  if (paused && paused.until > now && !mayTry) {
    const message = `${paused.message} Calls are paused for ${Math.ceil((paused.until - now) / MINUTE_MS)} min.`;
    return { kind: paused.retryAt ? paused.kind : "paused", message, remedy: paused.remedy };
  }
  const share = priority === "stop" || priority === "demand" ? 1 : 1 - settings.stopReserve;
  if (callsToday(budget, now).length < Math.floor(settings.dailyCalls * share + 1e-9)) return undefined;
  const spent = share < 1 ? "is spent, but for the share kept for the end of a turn" : "is spent";
  return {
    kind: "budget",
    message: `The budget of ${settings.dailyCalls} calls a day ${spent}.`,
    remedy: "Wait, or raise the setting dailyCalls.",
  };
}

interface Timing {
  /** When the review that the call belongs to began, when the call did, and when it ended. */
  reviewAt: number;
  calledAt: number;
  now: number;
}

/** Pauses the calls after a failure that would otherwise cost the next stop the same wait. */
export function afterReply(budget: Budget, reply: Reply, settings: GateSettings, timing: Timing): Budget {
  const { reviewAt, calledAt, now } = timing;
  if (reply.ok) return { ...budget, failures: 0, answeredAt: now, paused: undefined };
  const { kind, message, remedy, retryAfterMs } = reply;
  const until = now + settings.pauseMinutes * MINUTE_MS;
  const counted = reply.unsent ? { ...budget, calls: budget.calls.slice(0, -1) } : budget;
  if (reply.pause) return { ...counted, paused: { kind, message, remedy, until } };
  // A long review that runs out of time while its parts are being answered has met no outage.
  if (reply.unsent || NO_OUTAGE.includes(kind) || (kind === "timeout" && budget.answeredAt > reviewAt)) return counted;

  const failures = budget.failures + 1;
  const end = retryAfterMs === undefined ? until : Math.min(now + retryAfterMs, until);
  const isOutage =
    kind === "timeout" || now - calledAt >= SLOW_FAILURE_MS || failures > 1 || retryAfterMs !== undefined;
  const retryAt = retryAfterMs === undefined ? now + MINUTE_MS : end;
  return { ...budget, failures, paused: isOutage ? { kind, message, remedy, until: end, retryAt } : budget.paused };
}
