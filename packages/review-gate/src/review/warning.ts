import { liveRuns } from "../calls/leases.ts";
import type { SessionContext } from "../context.ts";
import { type FindingStates, findingStates, toFinding } from "../ledger/findings.ts";
import { isOn } from "../ledger/ledger.ts";
import { outboxIn } from "../outbox.ts";
import { loadCopy } from "../redaction/copies.ts";
import type { Advice } from "../results.ts";
import type { Change } from "../selection/change.ts";
import { turnIn } from "../turn/state.ts";
import { called, collected } from "../turn/turn.ts";
import { workOf } from "../turn/work.ts";
import { reviewNotice } from "../wording.ts";
import { smallPartOf, withinCalls } from "./parts.ts";
import { runReview, worstOf } from "./run.ts";

/** A background review: a lenient look at what is new since the last one, which warns early and decides nothing. */
export async function warn(
  context: SessionContext,
  signal: AbortSignal,
  isOvertaken: () => Promise<boolean>,
): Promise<Advice & { calls: number }> {
  const turns = turnIn(context.own);
  const turn = await turns.get();
  const { changes, redactor, carried, foreign } = await workOf(context, turn);
  if (!redactor) return { calls: 0 };
  const changed = changes.map(({ path, after }) => ({ path, version: after.version }));
  await turns.update((latest) =>
    latest.ended || latest.startedAt !== turn.startedAt
      ? latest
      : collected(latest, { ...latest, carried, changed, calls: 0 }),
  );

  // Runs are read first: one that ends in between has its result in the ledger by then.
  const underWay = (await liveRuns(context)).flatMap(({ files }) => files);
  const states = await findingStates(context, changes);
  const sent = new Set(
    [...underWay, ...states.ledger.reviewed.map(({ path, version }) => [path, version])].map(String),
  );
  const fresh = changes.filter(
    ({ path, before, after }) => before.version !== after.version && !sent.has(String([path, after.version])),
  );
  const parts = smallPartOf(context, redactor, fresh, (change) => lastReviewed(context, change, states));
  const allowed = Math.floor(context.settings.turnCalls / 2) - turn.calls;
  const job = { stage: "background" as const, redactor, states, changes, foreign, requests: turn.requests, signal };
  const { results, calls, failure } = await runReview(context, job, withinCalls(parts, allowed));
  await turns.update((latest) => called(latest, calls));
  if (await isOvertaken()) return { calls };

  // A FAIL that was only about outdated content says nothing of the other files.
  const valid = results.filter(({ paths, part, made }) => paths.length === part.changes.length || made.length > 0);
  if (valid.length === 0) return { calls, failure };
  const made = valid.flatMap((result) => result.made);
  const verdict = worstOf(valid.map((result) => result.verdict));
  const summary = valid.map((result) => result.summary).join(" ");
  const account = {
    ...{ verdict, summary, notCovered: [] },
    files: valid.flatMap(({ paths }) => paths.map(context.nameOf)),
    findings: made.map((finding) => toFinding(context, finding, true)),
    remarks: valid.flatMap(({ remarks }) => remarks),
  };
  const notice = reviewNotice(account, { early: true });
  await outboxIn(context.own).set(notice.id, {
    ...notice,
    findings: verdict === "FAIL" ? made.map(({ id }) => id) : [],
  });
  return { calls, notice, failure };
}

/** A file with a finding is shown whole, and content that once failed is never the start: it would hide that fault. */
function lastReviewed(context: SessionContext, { path, before, after }: Change, { ledger, live }: FindingStates) {
  const failed = ledger.findings.flatMap(({ anchors }) => anchors.map(({ version }) => version));
  const last = ledger.reviewed.findLast(
    (review) => review.path === path && review.base === before.version && !failed.includes(review.version),
  );
  const copy = last && !live.some((finding) => isOn(finding, path)) && loadCopy(context, last.version, [before, after]);
  return copy ? { ...copy, format: after.format } : before;
}
