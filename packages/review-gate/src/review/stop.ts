import { abortFailure } from "../calls/call.ts";
import { pollPause, withDeadline } from "../calls/leases.ts";
import { withShelved } from "../content/change.ts";
import type { SessionContext } from "../context.ts";
import { reconcile, toFinding } from "../ledger/findings.ts";
import { type Entry, isOn } from "../ledger/ledger.ts";
import { confirmDelivery, undelivered } from "../outbox.ts";
import type { StopOutcome } from "../results.ts";
import { mutate, type Turn } from "../state.ts";
import { cancelWaitingReviews, endTurn } from "../turn/end.ts";
import { holdText, stopLine } from "../wording.ts";
import { coverageOf } from "./coverage.ts";
import { liveRuns } from "./running.ts";
import { reviewTurn, type TurnReview } from "./turn-review.ts";

const MAX_RELEASED = 500;

export interface StopOptions {
  /** False if no hook has continued this turn. A stop after a finished turn then belongs to one whose start was missed. */
  continued?: boolean;
  /** A subagent is still at work, so the turn stays open for what it changes. */
  working?: boolean;
  /** Waits for `noteEdit` calls still on their way. It is called only when git cannot show what the turn changed. */
  awaitEdits?: () => Promise<void>;
  signal?: AbortSignal;
}

export async function stop(context: SessionContext, options: StopOptions = {}): Promise<StopOutcome> {
  const { continued = true, working = false, awaitEdits, signal } = options;
  const { maxRounds, stopWaitSeconds } = context.settings;
  // First, so that state which cannot be written fails at once: no edit could be noted in it.
  await cancelWaitingReviews(context);
  const hasBaseline = await mutate(context.turn, (turn) => {
    const missedStart = turn.ended && !continued && !turn.queued;
    if (missedStart) Object.assign(turn, { baselines: [], carried: [], edits: turn.leftover });
    return turn.baselines.some(({ root }) => root === context.root);
  });
  if (!hasBaseline && awaitEdits) {
    await awaitEdits();
    await cancelWaitingReviews(context);
  }
  const review = await withDeadline(stopWaitSeconds, signal, (deadline) => finishReviews(context, deadline));
  await context.snapshots.prune();

  const turn = await context.turn.get();
  const shelved = withShelved(context, review.changes);
  const account = await accountOf(shelved, turn, review);
  const { findings, notCovered, failure } = account;
  const open = findings.filter(({ status }) => status === "open").map(({ id }) => id);
  const round = open.length > 0 && turn.rounds < maxRounds ? ([turn.rounds + 1, maxRounds] as const) : undefined;
  const told = stopLine(account, round, context.dismissCommand);
  const outcome = { findings, notCovered, failure, forUser: told === turn.told ? undefined : told };

  if (round) {
    const activeAt = context.clock.now();
    await context.turn.update((latest) => ({ ...latest, rounds: round[0], ended: false, told, activeAt }));
    const notices = await takeNotices(shelved);
    return { ...outcome, hold: true, forAgent: [holdText(account, round), ...notices].join("\n\n") };
  }
  await endTurn(context, (latest) => {
    Object.assign(latest, { told, released: [...new Set([...latest.released, ...open])].slice(-MAX_RELEASED) });
    return !working;
  });
  return { ...outcome, hold: false };
}

/** A turn answers for the findings on files that it changed, and for the session's own until their rounds are used up. */
async function accountOf(context: SessionContext, { released, startedAt, gitFailure }: Turn, review: TurnReview) {
  const standings = await reconcile(context);
  const isOpen = (entry: Entry) => standings.open.includes(entry);
  const isOurs = (entry: Entry) =>
    review.changes.some(({ path }) => isOn(entry, path)) ||
    (entry.session === context.session && (isOpen(entry) || entry.at >= startedAt) && !released.includes(entry.id));
  const message = `Only tool edits are reviewed, since ${gitFailure}`;
  const blindness = gitFailure ? { kind: "git", message, remedy: "Make `git status` work here." } : undefined;
  return {
    ...coverageOf(context, review, standings, review.failure),
    findings: standings.live.filter(isOurs).map((entry) => toFinding(context, entry, isOpen(entry))),
    failure: review.failure ?? blindness,
  };
}

/** Confirms all that is undelivered. A FAIL's text is not needed, since the hold lists its findings. */
async function takeNotices(context: SessionContext): Promise<string[]> {
  const notices = await undelivered(context);
  const ids = notices.map(({ id }) => id);
  const taken = await confirmDelivery(context, ids);
  return notices.filter(({ id, verdict }) => taken.includes(id) && verdict !== "FAIL").map(({ text }) => text);
}

/** Reviews what nobody has in hand and waits for the rest. If another process dies or fails, its files are taken over. */
async function finishReviews(context: SessionContext, signal: AbortSignal): Promise<TurnReview> {
  for (;;) {
    const review = await reviewTurn(context, "stop", signal);
    const isRunning = async () =>
      (await liveRuns(context)).some((run) => review.awaited.some(({ id }) => id === run.id));
    if (review.awaited.length === 0) return review;
    while (!signal.aborted && (await isRunning())) await pollPause();
    if (signal.aborted) return { ...review, failure: abortFailure(signal) };
    if (review.failure) return review;
  }
}
