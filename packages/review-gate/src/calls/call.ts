import type { Context } from "../context.ts";
import type { Failure, Purpose, Reply } from "../options.ts";
import { maskSecrets } from "../privacy/mask.ts";
import { type Budget, type Lease, mutate } from "../state.ts";
import { oneLine } from "../text.ts";
import { liveLeases, newLease, pollPause, withDeadline } from "./leases.ts";

const DAY_MS = 86_400_000;
/** How long an aborted reviewer gets to end its processes. */
const GRACE_MS = 2000;

/** A stop may use the reserve. A review on demand may also try during a pause, since the user may have logged in. */
export type Priority = "background" | "stop" | "demand";

export interface Call {
  purpose: Purpose;
  prompt: string;
  priority: Priority;
  session?: string;
  files?: string[];
  signal?: AbortSignal;
  /** The outcome and summary of a reply, for the history. */
  describe(text: string): { outcome: string; summary: string };
}

/** The one way to the reviewer: within the budget, under a lease, with a deadline, and into the history. */
export async function callReviewer(context: Context, call: Call): Promise<Reply> {
  const { budget, clock, settings } = context;
  const lease = await withDeadline(settings.callTimeoutSeconds, call.signal, (signal) =>
    takeSlot(context, call.priority, signal),
  );
  if ("kind" in lease) return { ok: false, ...lease };

  const at = clock.now();
  const reply = await withDeadline(settings.callTimeoutSeconds, call.signal, (signal) => ask(context, call, signal));
  await mutate(budget, (state) => {
    state.leases = state.leases.filter(({ id }) => id !== lease.id);
    if (reply.ok && call.priority === "demand") state.paused = undefined;
    if (!reply.ok && reply.unsent) state.calls.pop();
    if (reply.ok || !reply.pause) return;
    state.paused = { ...failureOf(reply), until: clock.now() + settings.pauseMinutes * 60_000 };
  });

  const { outcome, summary } = reply.ok ? call.describe(reply.text) : { outcome: reply.kind, summary: reply.message };
  await context.history.append({
    at,
    session: call.session,
    purpose: call.purpose,
    files: (call.files ?? []).slice(0, 20),
    outcome,
    summary: oneLine(summary, 200),
    bytes: Buffer.byteLength(call.prompt),
    ms: clock.now() - at,
    usage: reply.ok ? reply.usage : undefined,
  });
  return reply;
}

export const failureOf = ({ kind, message, remedy }: Failure): Failure => ({ kind, message, remedy });

export const callsToday = ({ calls }: Budget, now: number): number[] => calls.filter((at) => now - at < DAY_MS);

async function takeSlot(context: Context, priority: Priority, signal: AbortSignal): Promise<Lease | Failure> {
  while (!signal.aborted) {
    const lease = newLease(context, 1);
    const answer = await mutate(context.budget, (budget) => {
      const refusal = refusalOf(context, budget, priority);
      const leases = liveLeases(context, budget.leases);
      if (refusal || leases.length >= context.settings.maxConcurrent) return refusal;
      budget.leases = [...leases, lease];
      budget.calls = [...callsToday(budget, context.clock.now()), context.clock.now()];
      return lease;
    });
    if (answer) return answer;
    await pollPause();
  }
  return abortFailure(signal);
}

function refusalOf({ clock, settings }: Context, budget: Budget, priority: Priority): Failure | undefined {
  const { paused } = budget;
  if (paused && paused.until > clock.now() && priority !== "demand") {
    const minutes = Math.ceil((paused.until - clock.now()) / 60_000);
    return { kind: "paused", message: `${paused.message} Calls are paused for ${minutes} min.`, remedy: paused.remedy };
  }
  const share = priority === "background" ? 1 - settings.stopReserve : 1;
  if (callsToday(budget, clock.now()).length < Math.floor(settings.dailyCalls * share + 1e-9)) return undefined;
  const spent = share < 1 ? "is spent, but for the share kept for the end of a turn" : "is spent";
  return {
    kind: "budget",
    message: `The budget of ${settings.dailyCalls} calls a day ${spent}.`,
    remedy: "Wait, or raise the setting dailyCalls.",
  };
}

/** Never rejects, and outlasts the signal only briefly, whatever the reviewer does. */
async function ask({ reviewer }: Context, { prompt, purpose }: Call, signal: AbortSignal): Promise<Reply> {
  let timer: NodeJS.Timeout | undefined;
  const abandoned = new Promise<undefined>((resolve) => {
    signal.addEventListener("abort", () => {
      timer = setTimeout(() => resolve(undefined), GRACE_MS);
    });
  });
  let reply: Reply | undefined;
  try {
    if (!signal.aborted) reply = await Promise.race([reviewer({ prompt, purpose, signal }), abandoned]);
  } catch (error) {
    reply = { ok: false, kind: "crashed", message: `The reviewer failed: ${error}`, remedy: "Check the reviewer." };
  }
  clearTimeout(timer);
  if (reply?.ok) return reply;
  if (!reply || signal.aborted) return { ok: false, ...abortFailure(signal) };
  return { ...reply, message: oneLine(maskSecrets(reply.message)), remedy: oneLine(reply.remedy) };
}

export function abortFailure({ reason }: AbortSignal): Failure {
  return reason instanceof DOMException && reason.name === "TimeoutError"
    ? { kind: "timeout", message: reason.message, remedy: "Ask for a review again later." }
    : { kind: "aborted", message: "The review was cancelled.", remedy: "Ask for a review again." };
}
