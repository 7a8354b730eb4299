import { snapshotAt } from "@reflexkit/worktree";
import { withDeadline } from "../calls/leases.ts";
import type { SessionContext } from "../context.ts";
import { findingStates } from "../ledger/findings.ts";
import { isOn, withAnswer } from "../ledger/ledger.ts";
import { isSerious, ledgerIn, type StoredFinding } from "../ledger/state.ts";
import { outboxIn, takeNotices } from "../outbox.ts";
import { pruneCopies } from "../redaction/copies.ts";
import type { Notice, StopOutcome } from "../results.ts";
import { oneLine } from "../text.ts";
import { updateBacklog } from "../turn/carry.ts";
import { noteEnd } from "../turn/presence.ts";
import { cancelBackgroundReviews, turnIn } from "../turn/state.ts";
import { backdated, collected, isAnswering, stopped, stopping, type Turn, told } from "../turn/turn.ts";
import { type Work, workOf } from "../turn/work.ts";
import { blockText, reviewNotice, stopLine } from "../wording.ts";
import { accountOf } from "./account.ts";
import { checksAmong } from "./checks.ts";
import { type Judged, judge, NOTHING_JUDGED } from "./judge.ts";
import { keyOf } from "./parts.ts";

const MAX_ANSWER_CHARS = 3000;

export interface StopOptions {
  /** The agent's final message. After a blocked stop with nothing changed, it is the answer to the findings. */
  lastMessage?: string;
  /** False if no hook has continued this turn. A stop after a finished turn then belongs to one whose start was missed. */
  continued?: boolean;
  /** A subagent is still at work, so the turn stays open for what it changes. */
  working?: boolean;
  /** The rounds of `maxRounds` that other hooks have used since the last prompt of a person. */
  otherRounds?: number;
  /** Waits for `noteEdit` calls still on their way. It is called only when the disk cannot show what the turn changed. */
  awaitEdits?: () => Promise<void>;
  /** When the turn began. It is called only if the gate has no record of that. */
  startedAt?: () => Promise<number | undefined>;
  signal?: AbortSignal;
}

export async function stop(context: SessionContext, options: StopOptions = {}): Promise<StopOutcome> {
  const { own, settings, clock, nameOf } = context;
  const { working = false, otherRounds = 0 } = options;
  const { turn, work } = await collect(context, options);
  const { changes, collectedAt, carried } = work;
  const change = keyOf(changes);
  const answer = isAnswering(turn, change) ? options.lastMessage?.trim() : undefined;
  const review = await reviewWork(context, turn, work, { ...options, answer });
  // For someone who has no reviewer at all, the backlog would only grow, and slow down every stop.
  const fresh = review.failure?.kind === "not-installed" ? review.pending.filter(({ times }) => times) : [];
  await updateBacklog(context, turn, fresh.length > 0 ? fresh : review.pending, carried);
  await pruneCopies(context);

  const all = await findingStates(context, changes);
  const states = { ...all, live: all.live.filter(({ id }) => !work.foreign.includes(id)) };
  const paths = [...changes, ...turn.changed].map(({ path }) => path);
  const account = accountOf(context, review, work.omissions, states, paths);
  const changed = changes.map((file) => ({
    path: file.path,
    version: file.after.version,
    judged: review.judged.includes(file),
  }));
  const hasBlockingFinding = blocking(states.open, turn, work).length > 0;
  const maxRounds = settings.maxRounds - otherRounds;
  const event = { now: clock.now(), change, hasBlockingFinding, hasAnswered: Boolean(answer), working, maxRounds };

  const { next, round, line } = await turnIn(own).transact((latest) => {
    const next = stopped(collected(latest, { collectedAt, carried, changed, calls: review.calls }), event);
    const round = next.rounds > latest.rounds ? ([next.rounds + otherRounds, settings.maxRounds] as const) : undefined;
    const line = stopLine(account, round, context.dismissCommand);
    return [
      told(next, line),
      { next, round, line: line === latest.told && review.results.length === 0 ? undefined : line },
    ];
  });
  const { findings, notCovered } = account;
  const outcome = { findings, notCovered, failure: review.failure ?? work.failure, forUser: line };

  // This review replaces the warnings of background reviews that the agent has not read yet.
  const isReplaced = ({ verdict }: Notice) =>
    verdict === "FAIL" || (verdict !== undefined && review.results.length > 0);
  const waiting = await takeNotices(own, (notice) => round !== undefined || isReplaced(notice));
  if (round) {
    const inDoubt = changes.filter((file) => file.inDoubt).map(({ path }) => nameOf(path));
    const others = waiting.filter(({ verdict }) => !verdict).map(({ text }) => text);
    return { ...outcome, hold: true, forAgent: [blockText(account, round, inDoubt), ...others].join("\n\n") };
  }
  if (review.results.length > 0) {
    const notice = reviewNotice(account);
    await outboxIn(own).set(notice.id, {
      ...notice,
      findings: account.verdict === "FAIL" ? findings.map(({ id }) => id) : [],
    });
  }
  if (next.ended) await noteEnd(context);
  return { ...outcome, hold: false };
}

async function collect(context: SessionContext, { continued = true, awaitEdits, startedAt }: StopOptions) {
  const turns = turnIn(context.own);
  // First, so that state which cannot be written fails at once: no edit could be noted in it.
  await cancelBackgroundReviews(context.own);
  let turn = await turns.update((current) => (current.startedAt ? stopping(current, continued) : current));
  let work = turn.startedAt ? await workOf(context, turn) : undefined;
  if (work && !(work.isPartial && awaitEdits)) return { turn, work };

  await awaitEdits?.();
  await cancelBackgroundReviews(context.own);
  const at = turn.startedAt ? undefined : await startedAt?.();
  if (at) turn = await turns.update((current) => backdated(current, snapshotAt(context.root, at)));
  work = await workOf(context, turn);
  return { turn, work };
}

/** A turn answers for the open findings on the files that its agent has changed. */
function blocking(open: StoredFinding[], turn: Turn, { changes, foreign }: Work): StoredFinding[] {
  const inherited = new Set(changes.flatMap((change) => (change.inherited ? change.path : [])));
  const paths = [...changes, ...turn.changed].map(({ path }) => path).filter((path) => !inherited.has(path));
  return open.filter(
    (finding) => isSerious(finding) && !foreign.includes(finding.id) && paths.some((path) => isOn(finding, path)),
  );
}

async function reviewWork(
  context: SessionContext,
  turn: Turn,
  work: Work,
  { answer, lastMessage, signal }: StopOptions & { answer?: string },
): Promise<Judged> {
  const { changes, redactor, foreign } = work;
  if (!redactor) return NOTHING_JUDGED;
  const answered = answer ? blocking((await findingStates(context, changes)).open, turn, work) : [];
  const mask = redactor.proseMask();
  const words = oneLine(mask(answer ?? ""), MAX_ANSWER_CHARS);
  const ids = answered.map(({ id }) => id);
  await ledgerIn(context.shared).update((ledger) => withAnswer(ledger, ids, words));

  const job = {
    ...{ stage: "stop" as const, redactor, changes, foreign, requests: turn.requests },
    // An answer goes with the findings, and need not be sent twice.
    lastMessage: answer ? undefined : mask(lastMessage ?? ""),
    checks: checksAmong(work.commands, changes).map((check) => ({ ...check, command: mask(check.command) })),
    states: await findingStates(context, changes),
  };
  const limits = { calls: context.settings.turnCalls - turn.calls, answered };
  return withDeadline(context.settings.stopWaitSeconds, signal, (limit) =>
    judge(context, { ...job, signal: limit }, limits),
  );
}
