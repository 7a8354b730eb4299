import { abortFailure } from "../calls/call.ts";
import { liveLeases, pollPause, withDeadline } from "../calls/leases.ts";
import type { SessionContext } from "../context.ts";
import { reconcile, toFinding } from "../ledger/findings.ts";
import { type Entry, isOn } from "../ledger/ledger.ts";
import { confirmDelivery, undelivered } from "../outbox.ts";
import type { StopOutcome } from "../results.ts";
import { mutate } from "../state.ts";
import { withShelved } from "../turn/change.ts";
import { endTurn } from "../turn/end.ts";
import { holdText, stopLine } from "../wording.ts";
import { coverageOf } from "./coverage.ts";
import { reviewTurn, type TurnReview } from "./turn-review.ts";

export interface StopOptions {
  /** False if no hook has continued this turn. A stop after a finished turn then belongs to one whose start was missed. */
  continued?: boolean;
  /** A subagent is still at work, so the turn stays open for what it changes. */
  working?: boolean;
  signal?: AbortSignal;
}

export async function stop(context: SessionContext, options: StopOptions = {}): Promise<StopOutcome> {
  const { continued = true, working = false, signal } = options;
  const { maxRounds, stopWaitSeconds } = context.settings;
  await context.pace.update((pace) => ({ ...pace, stops: pace.stops + 1 }));
  await mutate(context.turn, (turn) => {
    if (turn.ended && !continued && !turn.queued)
      Object.assign(turn, { baselines: [], carried: [], edits: turn.leftover });
  });

  const review = await withDeadline(stopWaitSeconds, signal, (deadline) => finishReviews(context, deadline));
  const standings = await reconcile(withShelved(context, review.changes));
  const coverage = coverageOf(context, review, standings, review.failure);
  const { rounds, released, told, gitFailure } = await context.turn.get();
  const isOurs = (entry: Entry) =>
    review.changes.some(({ path }) => isOn(entry, path)) ||
    (entry.session === context.session && !released.includes(entry.id) && standings.open.includes(entry));
  const findings = standings.live
    .filter(isOurs)
    .map((entry) => toFinding(context, entry, standings.open.includes(entry)));
  const open = findings.filter(({ status }) => status === "open");
  const hold = open.length > 0 && rounds < maxRounds;

  const failure =
    review.failure ??
    (gitFailure
      ? {
          kind: "git",
          message: `Only tool edits are reviewed, since ${gitFailure}`,
          remedy: "Make sure that `git status` works here.",
        }
      : undefined);
  const report = { ...coverage, findings, failure };
  const round = hold ? ([rounds + 1, maxRounds] as const) : undefined;
  const line = stopLine(report, round, context.dismissCommand);
  const outcome = {
    hold,
    findings,
    notCovered: coverage.notCovered,
    failure,
    forUser: line === told ? undefined : line,
  };
  await context.snapshots.prune();

  if (round) {
    const notices = await undelivered(withShelved(context, review.changes));
    await mutate(context.turn, (turn) =>
      Object.assign(turn, { rounds: rounds + 1, ended: false, told: line, activeAt: context.clock.now() }),
    );
    const ours = await confirmDelivery(
      context,
      notices.map(({ id }) => id),
    );
    const others = notices.filter(({ id, verdict }) => ours.includes(id) && verdict !== "FAIL").map(({ text }) => text);
    return { ...outcome, forAgent: [holdText(report, round), ...others].join("\n\n") };
  }
  const closing = { told: line, released: [...new Set([...released, ...open.map(({ id }) => id)])].slice(-500) };
  await endTurn(context, (turn) => {
    Object.assign(turn, closing);
    return !working;
  });
  return outcome;
}

/** Reviews what nobody has in hand and waits for the rest. If another process dies or fails, its files are taken over. */
async function finishReviews(context: SessionContext, signal: AbortSignal): Promise<TurnReview> {
  for (;;) {
    const review = await reviewTurn(context, "stop", signal);
    const isRunning = async () =>
      liveLeases(context, (await context.running.get()).runs).some((run) =>
        review.awaited.some(({ id }) => id === run.id),
      );
    if (review.awaited.length === 0) return review;
    while (!signal.aborted && (await isRunning())) await pollPause();
    if (signal.aborted) return { ...review, failure: abortFailure(signal) };
    if (review.failure) return review;
  }
}
