import type { Verdict } from "@reflexkit/verdict-parser";
import { fingerprint } from "@reflexkit/worktree";
import { refusalOf } from "../calls/budget.ts";
import { callReviewer, failureOf } from "../calls/call.ts";
import { whileListed } from "../calls/leases.ts";
import { budgetIn } from "../calls/state.ts";
import type { Context } from "../context.ts";
import { currentFiles, type FindingStates, toDismissal, toFinding } from "../ledger/findings.ts";
import { isOn } from "../ledger/ledger.ts";
import { type Settlement, settle } from "../ledger/settle.ts";
import { isSerious, ledgerIn, type StoredFinding } from "../ledger/state.ts";
import type { Failure } from "../options.ts";
import { saveCopy } from "../redaction/copies.ts";
import type { Redactor } from "../redaction/redactor.ts";
import type { Remark } from "../results.ts";
import type { Change } from "../selection/change.ts";
import { fileReader } from "../selection/select.ts";
import { listed } from "../text.ts";
import type { Part } from "./parts.ts";
import { type Briefing, reviewRequest } from "./prompt.ts";
import { type Reading, type ReportedFinding, readReply } from "./reply.ts";

const MAX_SHOWN_FINDINGS = 30;
const MAX_SHOWN_ELSEWHERE = 5;

/** What a review needs besides its parts. */
export interface Job extends Pick<Briefing, "stage" | "requests" | "lastMessage" | "checks" | "commits"> {
  redactor: Redactor;
  states: FindingStates;
  /** All the changes, of which the parts may have only some. */
  changes: Change[];
  /** The ids of the findings that another session answers for. */
  foreign?: string[];
  /** The commit whose files the reviewer reads, in place of the disk's. */
  commit?: string;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface Result extends Settlement {
  part: Part;
  /** FAIL only for a finding that is neither low nor dismissed. */
  verdict: Verdict;
  summary: string;
  remarks: Remark[];
}

export const worstOf = (verdicts: Verdict[]): Verdict =>
  (["FAIL", "UNCERTAIN"] as const).find((verdict) => verdicts.includes(verdict)) ?? "PASS";

/** Sends the parts and enters each result. After a failure no further call is begun. */
export async function runReview(context: Context, job: Job, parts: Part[]) {
  const { settings, nameOf, clock } = context;
  const { stage, redactor, signal } = job;
  const { root } = context;
  const view = {
    root,
    commit: job.commit,
    diffOnly: settings.diffOnly,
    mask: redactor.mask,
    redact: fileReader(context, redactor),
  };
  const [reviewAt, total] = [clock.now(), parts.flatMap(({ calls }) => calls).length];
  const outcome: { results: Result[]; calls: number; failure?: Failure } = { results: [], calls: 0 };
  let done = 0;
  // Asked first, since finding the evidence for a prompt takes time.
  if (total > 0) outcome.failure = refusalOf(await budgetIn(context.store).get(), settings, stage, reviewAt);

  async function review(part: Part): Promise<void> {
    const names = new Map(part.changes.map(({ path }) => [nameOf(path), path]));
    const shown = await findingsToShow(context, job, part);
    const briefing = {
      ...job,
      instructions: settings.instructions,
      otherFiles: job.changes.map(({ path }) => nameOf(path)).filter((name) => !names.has(name)),
      findings: shown.map((finding) => toFinding(context, finding, true)),
      dismissed: onPart(job.states.ledger.dismissed, part).map((dismissal) => toDismissal(context, dismissal)),
    };
    const read = (text: string) => readReply(text, names);
    const describe = (text: string) => {
      const { verdict, summary, findings } = read(text);
      return {
        outcome: verdict,
        summary: [summary, ...(verdict === "FAIL" ? [] : findings.map(({ problem }) => problem))].join(" "),
      };
    };

    const readings: Reading[] = [];
    for (const [index, changes] of part.calls.entries()) {
      if (outcome.failure) break;
      const asked = await reviewRequest({ ...briefing, changes, part: [index + 1, part.calls.length] }, view);
      const request = { ...asked, purpose: "review" as const };
      const reply = await callReviewer(context, {
        request,
        priority: stage,
        reviewAt,
        signal,
        describe,
        files: [...names.keys()],
      });
      if (reply.ok || !reply.unsent) outcome.calls++;
      if (reply.ok) readings.push(read(reply.text));
      else outcome.failure ??= failureOf(reply);
      job.onProgress?.(++done, total);
    }
    // Of a review that broke off, only a FAIL is worth keeping.
    if (readings.length < part.calls.length && readings.every(({ verdict }) => verdict !== "FAIL")) return;
    outcome.results.push(await enter(context, job, part, shown, readings));
  }

  const queue = [...parts];
  const work = async () => {
    for (let part = queue.shift(); part; part = queue.shift()) await review(part);
  };
  // A background review leaves the other slots to those who wait.
  const workers = stage === "background" ? 1 : Math.min(Math.max(settings.maxConcurrent, 1), parts.length);
  const files = parts
    .flatMap(({ changes }) => changes)
    .map(({ path, after }): [string, string] => [path, after.version]);
  if (total > 0) await whileListed(context, total, files, () => Promise.all(Array.from({ length: workers }, work)));
  return outcome;
}

async function enter(
  context: Context,
  job: Job,
  part: Part,
  shown: StoredFinding[],
  readings: Reading[],
): Promise<Result> {
  const given = worstOf(readings.map(({ verdict }) => verdict));
  const reported = (isFail: boolean) =>
    readings.filter(({ verdict }) => (verdict === "FAIL") === isFail).flatMap(({ findings }) => findings);
  for (const { before, after } of given === "FAIL" ? part.changes : [])
    for (const content of [before, after]) saveCopy(context, job.redactor, content);
  const judgement = {
    at: context.clock.now(),
    session: context.session,
    strict: job.stage !== "background",
    verdict: given,
    files: part.changes.map(({ path, before, after, committed = before.version }) => ({
      path,
      version: after.version,
      fingerprint: fingerprint(after),
      from: before.version,
      origins: [...new Set([before.version, committed])],
    })),
    foreign: job.foreign ?? [],
    resolved: readings.flatMap(({ resolved }) => resolved),
    findings: reported(true),
  };
  const known = new Set(job.states.ledger.findings.map(({ id }) => id));
  const settled = await ledgerIn(context.shared).transact((ledger) => {
    // A background review can end while the stop's own is under way. The stop's verdict replaces it either way.
    const late = ledger.findings.filter(
      ({ id, session }) => job.stage === "stop" && session === context.session && !known.has(id),
    );
    return settle(ledger, { ...judgement, shown: [...shown, ...late].map(({ id }) => id) }, currentFiles(job.changes));
  });
  const isCut = readings.length < part.calls.length;
  const hasDoubt = isCut || readings.some(({ verdict }) => verdict === "UNCERTAIN");
  const verdict = settled.made.some(isSerious) ? "FAIL" : hasDoubt ? "UNCERTAIN" : "PASS";
  const summaries = readings
    .filter((reading) => [given, verdict].includes(reading.verdict))
    .map(({ summary }) => summary);
  const remarks = reported(false).map((finding) => toRemark(context, finding));
  return {
    ...settled,
    paths: isCut ? [] : settled.paths,
    part,
    verdict,
    summary: [...new Set(summaries)].join(" "),
    remarks,
  };
}

const toRemark = ({ nameOf }: Context, { paths, file, ...words }: ReportedFinding): Remark => ({
  file: file ?? listed(paths.map(nameOf), 5),
  ...words,
});

const onPart = <T extends StoredFinding>(findings: T[], { changes }: Part): T[] =>
  findings.filter((finding) => changes.some(({ path }) => isOn(finding, path))).slice(-MAX_SHOWN_FINDINGS);

/** All findings on these files, and a few of the session's own elsewhere, which this change may have mended. */
async function findingsToShow({ session }: Context, { states, redactor }: Job, part: Part): Promise<StoredFinding[]> {
  const here = onPart(states.live, part);
  const elsewhere: StoredFinding[] = [];
  for (const finding of states.open.filter((other) => !here.includes(other) && other.session === session)) {
    const withheld = await redactor.withheldAmong(finding.anchors.map(({ path }) => path));
    if (withheld.length === 0) elsewhere.push(finding);
  }
  return [...here, ...elsewhere.slice(-MAX_SHOWN_ELSEWHERE)];
}
