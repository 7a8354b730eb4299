// The strict review of a whole change, at a stop or on demand.
import { fingerprint, hash } from "@reflexkit/worktree";
import type { Context } from "../context.ts";
import { isOn } from "../ledger/ledger.ts";
import type { StoredFinding } from "../ledger/state.ts";
import type { Failure } from "../options.ts";
import type { Remark } from "../results.ts";
import type { Change, Omission } from "../selection/change.ts";
import { shapedLike } from "../stored.ts";
import { keyOf, MAX_CALLS, type Part, partsOf, withinCalls } from "./parts.ts";
import { type Job, type Result, runReview, worstOf } from "./run.ts";

export interface Judged {
  /** The reviewer could not judge some of the change. */
  isUncertain: boolean;
  judged: Change[];
  /** These can be reviewed later. */
  pending: Change[];
  omissions: Omission[];
  /** The replies of this run. `summary` and `remarks` also count the remembered ones. */
  results: Result[];
  summary: string;
  remarks: Remark[];
  /** How many of its findings the user has dismissed. */
  dismissed: number;
  calls: number;
  failure?: Failure;
}

/** A part's verdict, so that the same change is not sent twice. */
interface Remembered extends Pick<Result, "verdict" | "summary" | "remarks"> {
  findings: string[];
  /** A hash of the request that it was judged against. */
  request: string;
}

const verdictsOf = ({ shared }: Context) =>
  shared.table<Remembered>("review-verdicts", {
    schema: shapedLike<Remembered>({ verdict: "PASS", summary: "", remarks: [], findings: [], request: "" }),
    maxEntries: 100,
    ttlMs: 86_400_000,
  });

interface Limits {
  calls: number;
  /** A part with one of these findings is sent even if it has a verdict. */
  answered?: StoredFinding[];
}

export async function judge(context: Context, job: Job, { calls: allowed, answered = [] }: Limits): Promise<Judged> {
  const { changes, redactor, states } = job;
  const { instructions, diffOnly, turnCalls } = context.settings;
  const isMove = ({ before, after }: Change) => fingerprint(before) === fingerprint(after);
  const parts = changes.every(isMove) ? [] : partsOf(context, redactor, changes);
  const keyFor = (part: Part) => hash(JSON.stringify([keyOf(part.changes), instructions, diffOnly]));
  const isDismissed = (id: string) => states.ledger.dismissed.some((finding) => finding.id === id);
  const request = hash(job.requests.at(-1) ?? "");

  function stillApplies(earlier: Remembered, part: Part): boolean {
    const here = states.live
      .filter((finding) => part.changes.some(({ path }) => isOn(finding, path)))
      .map(({ id }) => id)
      .filter((id) => !job.foreign?.includes(id));
    if (answered.some(({ id }) => here.includes(id))) return false;
    if (!earlier.findings.every((id) => here.includes(id) || isDismissed(id))) return false;
    if (earlier.verdict === "FAIL") return true;
    const isSameRequest = earlier.request === request || job.requests.length === 0;
    if (earlier.verdict === "UNCERTAIN") return isSameRequest && job.stage === "stop";
    return isSameRequest && here.every((id) => earlier.findings.includes(id));
  }

  const remembered = await verdictsOf(context).read();
  const verdicts = new Map<Part, Remembered>();
  for (const part of parts) {
    const earlier = remembered.get(keyFor(part));
    if (earlier && stillApplies(earlier, part)) verdicts.set(part, earlier);
  }

  const unsent = parts.filter((part) => !verdicts.has(part));
  const { results, calls, failure } = await runReview(context, job, withinCalls(unsent, allowed));
  for (const { part, paths, verdict, summary, remarks, made, repeated } of results) {
    if (paths.length < part.changes.length) continue;
    const entry = { verdict, summary, remarks, request, findings: [...made.map(({ id }) => id), ...repeated] };
    verdicts.set(part, entry);
    await verdictsOf(context).set(keyFor(part), entry);
  }

  const mostCalls = job.stage === "demand" ? MAX_CALLS : Math.min(MAX_CALLS, Math.max(turnCalls, 1));
  const outcome = { judged: [] as Change[], pending: [] as Change[], omissions: [] as Omission[] };
  for (const part of parts) {
    const result = results.find((other) => other.part === part);
    for (const change of part.changes) {
      const { path } = change;
      if (verdicts.has(part) || result?.paths.includes(path)) outcome.judged.push(change);
      else if (part.calls.length > mostCalls) outcome.omissions.push({ path, reason: "too large for one review" });
      else {
        outcome.pending.push(change);
        const reason = failure
          ? "the reviewer was not available"
          : result
            ? "changed during the review"
            : "past the limit of calls";
        outcome.omissions.push({ path, reason });
      }
    }
  }

  const all = parts.flatMap((part) => verdicts.get(part) ?? results.find((result) => result.part === part) ?? []);
  const worst = worstOf(all.map(({ verdict }) => verdict));
  const dismissed = [...verdicts.values()].flatMap(({ findings }) => findings).filter(isDismissed).length;
  return {
    ...outcome,
    ...{ results, calls, failure, dismissed },
    isUncertain: all.some(({ verdict }) => verdict === "UNCERTAIN"),
    summary: [...new Set(all.filter(({ verdict }) => verdict === worst).map(({ summary }) => summary))].join(" "),
    remarks: all.flatMap(({ remarks }) => remarks),
  };
}

export const NOTHING_JUDGED: Judged = {
  ...{ isUncertain: false, judged: [], pending: [], omissions: [], results: [] },
  ...{ summary: "", remarks: [], dismissed: 0, calls: 0 },
};
