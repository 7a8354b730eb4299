import { liveLeases } from "../calls/leases.ts";
import { type Change, type Survey, withShelved } from "../content/change.ts";
import { ABSENT } from "../content/content.ts";
import type { SessionContext } from "../context.ts";
import { reconcile, type Standings, toFinding } from "../ledger/findings.ts";
import { isOn } from "../ledger/ledger.ts";
import type { Advice } from "../results.ts";
import { mutate, type Run } from "../state.ts";
import { surveyTurn } from "../turn/survey.ts";
import { reviewNotice } from "../wording.ts";
import { batchesOf } from "./batches.ts";
import { coverageOf } from "./coverage.ts";
import { planReview } from "./plan.ts";
import { runReview, worstOf } from "./run.ts";
import { endRun, liveRuns, newRun } from "./running.ts";

export interface TurnReview extends Advice, Survey {
  /** The reviews of other processes that have some of these changes in hand. */
  awaited: Run[];
  /** Whether there was anything to send. */
  called?: boolean;
}

/** Reviews what the turn has changed that is neither reviewed nor under review, and queues the result for the agent. */
export async function reviewTurn(
  onDisk: SessionContext,
  priority: "background" | "stop",
  signal?: AbortSignal,
): Promise<TurnReview> {
  const turn = await onDisk.turn.get();
  const { screen, gaps, ...survey } = await surveyTurn(onDisk, turn);
  const context = withShelved(onDisk, survey.changes);
  // Runs are read first: one that ends in between has its result in the ledger by then.
  const runs = await liveRuns(context);
  const standings = await reconcile(context);
  const changes = survey.changes.filter((change) => !undoesFailure(change, standings) && !movedAway(change, standings));
  const holds = ({ files }: Run, { path, current }: Change) =>
    files.some(([other, version]) => other === path && version === current.version);
  const holders = (all: Run[], some: Change[]) => all.filter((run) => some.some((change) => holds(run, change)));
  const unclaimed = changes.filter((change) => !runs.some((run) => holds(run, change)));
  const awaited = holders(runs, changes);

  const items = planReview(context, unclaimed, standings);
  const batches = batchesOf(context, screen, items);
  if (batches.length === 0) return { changes, gaps, awaited };
  const files = batches.flatMap((batch) => batch.files).map(({ path, version }): [string, string] => [path, version]);
  const run = newRun(context, batches, files);
  const rivals = await mutate(context.running, (state) => {
    const live = liveLeases(context, state.runs);
    const found = holders(live, unclaimed);
    if (found.length === 0) state.runs = [...live, run];
    return found;
  });
  if (rivals.length > 0) return { changes, gaps, awaited: rivals };

  try {
    const { session } = context;
    const job = { items, batches, screen, standings, priority, session, signal, requests: turn.requests };
    const { results, failure } = await runReview(context, job);
    if (results.length === 0) return { changes, gaps, awaited, failure, called: true };

    const made = results.flatMap((result) => result.made);
    const judged = results.flatMap((result) => result.files);
    const asked = items.map(({ change }) => change);
    const coverage = coverageOf(context, { changes: asked, gaps }, await reconcile(context), failure);
    const notice = reviewNotice({
      verdict: worstOf([coverage.verdict, ...results.map(({ verdict }) => verdict)]),
      files: judged.map(({ path }) => context.nameOf(path)),
      opinion: results.map(({ opinion }) => opinion).join("\n"),
      findings: made.map((entry) => toFinding(context, entry, true)),
      notCovered: coverage.notCovered,
    });
    await context.outbox.set(notice.id, { ...notice, findings: made.map(({ id }) => id) });
    return { changes, gaps, awaited, notice, failure, called: true };
  } finally {
    await endRun(context, run);
  }
}

/** Deleting or reverting a file that failed closes its findings, and needs no second opinion. */
function undoesFailure({ path, current }: Change, { ledger, live }: Standings): boolean {
  if (live.some((entry) => isOn(entry, path))) return false;
  return ledger.findings
    .flatMap(({ anchors }) => anchors)
    .some((anchor) => anchor.path === path && [ABSENT.version, ...anchor.origins].includes(current.version));
}

/** The old name of a file whose findings have followed it. */
function movedAway({ base, current }: Change, { ledger }: Standings): boolean {
  if (current.version !== ABSENT.version) return false;
  return ledger.findings.some(({ anchors }) =>
    anchors.some(({ from, version }) => from === base.version && version !== current.version),
  );
}
