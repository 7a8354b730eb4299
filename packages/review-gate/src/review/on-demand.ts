import { join } from "node:path";
import { createMemoryStore } from "@reflexkit/session-store";
import { liveLeases } from "../calls/leases.ts";
import { type Change, type Survey, screenChanges, withinLimits, withShelved } from "../content/change.ts";
import { readContent } from "../content/content.ts";
import { reviewable } from "../content/exclusions.ts";
import { screenFor } from "../content/withheld.ts";
import type { Context } from "../context.ts";
import { GateError } from "../errors.ts";
import { commitOf, mergeBase, pathsBetween } from "../git/git.ts";
import { locate } from "../git/locate.ts";
import { statusOf } from "../git/status.ts";
import { readTree } from "../git/tree.ts";
import { reconcile, toFinding } from "../ledger/findings.ts";
import { isOn } from "../ledger/ledger.ts";
import type { ReviewReport } from "../results.ts";
import { projectState } from "../state.ts";
import { shorten } from "../text.ts";
import { reportWording } from "../wording.ts";
import { batchesOf } from "./batches.ts";
import { coverageOf } from "./coverage.ts";
import { planReview } from "./plan.ts";
import { type Job, runReview } from "./run.ts";
import { endRun, newRun } from "./running.ts";

export interface ReviewOptions extends Pick<Job, "signal" | "onProgress"> {
  /** Reviews all that was done since the branching from this ref. By default, only what is uncommitted. */
  base?: string;
  /** Reviews this branch's commits in place of the working tree. */
  branch?: string;
  /** What the change is meant to do. */
  request?: string;
}

const USUAL_BASES = ["origin/HEAD", "main", "master", "HEAD"];

export async function reviewOnDemand(project: Context, options: ReviewOptions = {}): Promise<ReviewReport> {
  const { request, signal, onProgress } = options;
  const raw = await changesOf(project, options);
  const screen = await screenFor(project, [project.root]);
  const { changes, gaps } = await screenChanges(screen, raw.changes);
  const isElsewhere =
    options.branch && changes.some(({ path, current }) => readContent(path).version !== current.version);
  const context = isElsewhere ? detached(project, changes) : project;

  const standings = await reconcile(context);
  const items = planReview(context, changes, standings, true);
  const batches = batchesOf(context, screen, items);
  const requests = request ? [shorten(screen.text(request), 4000)] : [];
  const run = newRun(context, batches);
  await context.running.update(({ runs }) => ({ runs: [...liveLeases(context, runs), run] }));
  const job = { items, batches, screen, standings, requests, signal, onProgress };
  const { results, failure } = await runReview(context, { ...job, priority: "demand" }).finally(() =>
    endRun(context, run),
  );

  const after = await reconcile(context);
  const coverage = coverageOf(context, { changes, gaps: [...raw.gaps, ...gaps] }, after, failure);
  const findings = after.live
    .filter((entry) => changes.some(({ path }) => isOn(entry, path)))
    .map((entry) => toFinding(context, entry, after.open.includes(entry)));
  const report = { ...coverage, findings, failure };
  return { ...report, ...reportWording(report, results.map(({ opinion }) => opinion).join("\n")) };
}

/** Findings on a branch that is not checked out are about no file on disk, so they get a ledger of their own. */
function detached(context: Context, changes: Change[]): Context {
  const { ledger } = projectState(createMemoryStore(), context.root);
  return withShelved({ ...context, ledger }, changes);
}

async function changesOf(context: Context, { base, branch }: ReviewOptions): Promise<Survey> {
  const { root } = context;
  if (!locate(root)) throw new GateError(`${root} is in no git repository, so there is nothing to compare it with.`);
  const status = await statusOf(root);
  const tip = branch === undefined ? status.head : await resolved(root, branch);
  const from = await startOf(root, tip, base === undefined && branch !== undefined ? USUAL_BASES : [base ?? "HEAD"]);

  const committed = from && tip ? await pathsBetween(root, from, tip) : [];
  const all = await reviewable(context, root, [...new Set([...committed, ...(branch ? [] : status.dirty)])], true);
  const { names, gaps } = withinLimits(root, all);
  const [before, after] = await Promise.all([readTree(root, from, names), readTree(root, branch && tip, names)]);
  return {
    changes: names.map((name) => {
      const path = join(root, name);
      return { path, base: before(name), current: branch ? after(name) : readContent(path), shelved: Boolean(branch) };
    }),
    gaps,
  };
}

/** Where `tip` left the first of these refs that exists. */
async function startOf(root: string, tip: string | undefined, refs: string[]): Promise<string | undefined> {
  const [ref = "HEAD", ...others] = refs;
  if (tip === undefined && ref === "HEAD") return undefined;
  if (others.length > 0 && !(await commitOf(root, ref))) return startOf(root, tip, others);
  const start = await mergeBase(root, await resolved(root, ref), tip ?? "HEAD");
  if (!start) throw new GateError(`${ref} shares no history with what is to be reviewed.`);
  return start;
}

async function resolved(root: string, ref: string): Promise<string> {
  const commit = await commitOf(root, ref);
  if (!commit) throw new GateError(`${JSON.stringify(ref)} is no branch, tag or commit of this repository.`);
  return commit;
}
