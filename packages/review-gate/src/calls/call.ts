import { maskSecrets } from "@reflexkit/secrets";
import type { Context } from "../context.ts";
import type { Failure, Reply, ReviewerRequest } from "../options.ts";
import { oneLine } from "../text.ts";
import { afterReply, callsToday, type Priority, refusalOf } from "./budget.ts";
import { liveLeases, newLease, pollPause, withDeadline } from "./leases.ts";
import { budgetIn, historyIn, type Lease } from "./state.ts";

/** How long an aborted reviewer gets to end its processes. */
const GRACE_MS = 2000;
const MAX_RETRY_WAIT_MS = 30_000;

export interface Call {
  request: Omit<ReviewerRequest, "signal">;
  priority: Priority;
  /** When the review that this call is a part of began. */
  reviewAt?: number;
  files?: string[];
  signal?: AbortSignal;
  /** The outcome and summary of a reply, for the history. */
  describe(text: string): { outcome: string; summary: string };
}

/** The one way to the reviewer. A rate limit of a few seconds is waited out once, for those who need the answer now. */
export async function callReviewer(context: Context, call: Call): Promise<Reply> {
  const reply = await callOnce(context, call);
  const wait = reply.ok ? undefined : reply.retryAfterMs;
  if (wait === undefined || wait > MAX_RETRY_WAIT_MS || !["stop", "demand"].includes(call.priority)) return reply;
  const until = context.clock.now() + wait;
  while (context.clock.now() <= until && !call.signal?.aborted) await context.clock.sleep(100);
  return call.signal?.aborted ? reply : callOnce(context, call);
}

/** Within the budget, under a lease, with a deadline, and into the history. */
async function callOnce(context: Context, call: Call): Promise<Reply> {
  const { clock, settings, session } = context;
  const { request, priority, signal } = call;
  const lease = await withDeadline(settings.callTimeoutSeconds, signal, (limit) => takeSlot(context, priority, limit));
  if ("kind" in lease) return { ok: false, ...lease, unsent: true };

  const at = clock.now();
  const reply = await withDeadline(settings.callTimeoutSeconds, signal, (limit) => ask(context, request, limit));
  const timing = { reviewAt: call.reviewAt ?? at, calledAt: at, now: clock.now() };
  await budgetIn(context.store).update((budget) => ({
    ...afterReply(budget, reply, settings, timing),
    leases: budget.leases.filter(({ id }) => id !== lease.id),
  }));

  const { outcome, summary } = reply.ok ? call.describe(reply.text) : { outcome: reply.kind, summary: reply.message };
  await historyIn(context.shared).append({
    at,
    session,
    purpose: request.purpose,
    files: (call.files ?? []).slice(0, 20),
    outcome,
    summary: oneLine(summary, 200),
    bytes: Buffer.byteLength(request.prompt),
    ms: clock.now() - at,
    usage: reply.ok ? reply.usage : undefined,
  });
  return reply;
}

export const failureOf = ({ kind, message, remedy }: Failure): Failure => ({ kind, message, remedy });

async function takeSlot(context: Context, priority: Priority, signal: AbortSignal): Promise<Lease | Failure> {
  const { clock, settings, store } = context;
  while (!signal.aborted) {
    const lease = newLease(context, 1);
    const answer = await budgetIn(store).transact<Lease | Failure | undefined>((budget) => {
      const now = clock.now();
      const refusal = refusalOf(budget, settings, priority, now);
      const leases = liveLeases(context, budget.leases);
      if (refusal || leases.length >= settings.maxConcurrent) return [budget, refusal];
      return [{ ...budget, leases: [...leases, lease], calls: [...callsToday(budget, now), now] }, lease];
    });
    if (answer) return answer;
    await pollPause();
  }
  return abortFailure(signal);
}

/** Never rejects, and outlasts the signal only briefly, whatever the reviewer does. */
async function ask({ reviewer }: Context, request: Call["request"], signal: AbortSignal): Promise<Reply> {
  let timer: NodeJS.Timeout | undefined;
  const abandoned = new Promise<undefined>((resolve) => {
    signal.addEventListener("abort", () => {
      timer = setTimeout(() => resolve(undefined), GRACE_MS);
    });
  });
  let reply: Reply | undefined;
  try {
    if (!signal.aborted) reply = await Promise.race([reviewer({ ...request, signal }), abandoned]);
  } catch (error) {
    reply = { ok: false, kind: "crashed", message: `The reviewer failed: ${error}`, remedy: "Check the reviewer." };
  }
  clearTimeout(timer);
  if (reply?.ok) return reply;
  if (!reply || signal.aborted) return { ok: false, ...abortFailure(signal) };
  return { ...reply, message: oneLine(maskSecrets(reply.message)), remedy: oneLine(reply.remedy) };
}

function abortFailure({ reason }: AbortSignal): Failure {
  const remedy = "Check the connection to its provider. What it missed goes into a later review.";
  return reason instanceof DOMException && reason.name === "TimeoutError"
    ? { kind: "timeout", message: reason.message, remedy }
    : { kind: "aborted", message: "The review was cancelled.", remedy: "Ask for a review again." };
}
