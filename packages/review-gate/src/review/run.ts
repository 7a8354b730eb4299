import type { Verdict } from "@reflexkit/verdict-parser";
import { callReviewer, failureOf, type Priority } from "../calls/call.ts";
import type { Screen } from "../content/screen.ts";
import type { Context } from "../context.ts";
import { type Standings, toFinding } from "../ledger/findings.ts";
import { type Entry, isOn } from "../ledger/ledger.ts";
import { type JudgedFile, type Judgement, settle } from "../ledger/settle.ts";
import type { Failure } from "../options.ts";
import { mutate } from "../state.ts";
import type { Batch } from "./batches.ts";
import type { Item } from "./plan.ts";
import { reviewPrompt } from "./prompt.ts";
import { type Reading, readReply } from "./reply.ts";

const MAX_SHOWN_FINDINGS = 30;
const MAX_SHOWN_ELSEWHERE = 5;

export interface Job {
  items: Item[];
  batches: Batch[];
  screen: Screen;
  standings: Standings;
  requests: string[];
  priority: Priority;
  session?: string;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface Result {
  verdict: Verdict;
  opinion: string;
  files: JudgedFile[];
  made: Entry[];
}

/** Sends the batches and enters each result. After a failure no further call is begun. */
export async function runReview(context: Context, job: Job): Promise<{ results: Result[]; failure?: Failure }> {
  const { batches, priority, session, signal } = job;
  const results: Result[] = [];
  const total = batches.flatMap(({ diffs }) => diffs).length;
  let done = 0;
  let failure: Failure | undefined;

  async function review({ files, diffs }: Batch): Promise<void> {
    const names = new Map(files.map(({ path }) => [context.nameOf(path), path]));
    const shown = await findingsToShow(job, files);
    const findings = shown.map((entry) => toFinding(context, entry, true));
    const { instructions } = context.settings;
    const briefing = { requests: job.requests, instructions, findings, unfinished: priority === "background" };
    const describe = (text: string) => {
      const { verdict, opinion } = readReply(text, names);
      return { outcome: verdict, summary: opinion };
    };

    const readings: Reading[] = [];
    for (const [index, diff] of diffs.entries()) {
      if (failure) break;
      const prompt = reviewPrompt(job.screen, { ...briefing, diff, part: [index + 1, diffs.length] });
      const reply = await callReviewer(context, {
        purpose: "review",
        prompt,
        priority,
        session,
        signal,
        describe,
        files: [...names.keys()],
      });
      if (reply.ok) readings.push(readReply(reply.text, names));
      else failure ??= failureOf(reply);
      job.onProgress?.(++done, total);
    }

    const verdict = worstOf(readings.map((reading) => reading.verdict));
    const isCut = readings.length < diffs.length;
    // Of a review that broke off, only a FAIL is worth keeping.
    if (isCut && verdict !== "FAIL") return;
    const opinions = readings.filter((reading) => reading.verdict === verdict).map(({ opinion }) => opinion);
    const entered = await enter(context, job, {
      at: context.clock.now(),
      session,
      verdict,
      files: isCut ? files.map((file) => ({ ...file, doubt: "PARTIAL" })) : files,
      shown: shown.map(({ id }) => id),
      resolved: readings.flatMap(({ resolved }) => resolved),
      objections: readings.flatMap(({ objections }) => objections),
    });
    // A FAIL that was only about outdated content says nothing of the other files.
    if (entered.files.length === 0 || (verdict === "FAIL" && entered.made.length === 0)) return;
    results.push({ verdict, opinion: [...new Set(opinions)].join("\n"), ...entered });
  }

  const queue = [...batches];
  const work = async () => {
    for (let batch = queue.shift(); batch; batch = queue.shift()) await review(batch);
  };
  // A background review leaves the other slots to those who wait.
  const workers = priority === "background" ? 1 : Math.min(Math.max(context.settings.maxConcurrent, 1), batches.length);
  await Promise.all(Array.from({ length: workers }, work));
  return { results, failure };
}

export const worstOf = (verdicts: Verdict[]): Verdict =>
  (["FAIL", "UNCERTAIN"] as const).find((verdict) => verdicts.includes(verdict)) ?? "PASS";

async function enter(context: Context, job: Job, judgement: Judgement): Promise<Pick<Result, "files" | "made">> {
  const { files } = judgement;
  for (const { change, from, file } of job.items) {
    if (files.some(({ path }) => path === file.path))
      for (const content of [from, change.current]) context.snapshots.save(content);
  }
  return mutate(context.ledger, (ledger) => settle(ledger, judgement, context.versions()));
}

/** All findings on these files, and a few of the session's own elsewhere, which this change may have mended. */
async function findingsToShow({ standings, session, screen }: Job, files: JudgedFile[]): Promise<Entry[]> {
  const here = standings.live.filter((entry) => files.some(({ path }) => isOn(entry, path)));
  const elsewhere: Entry[] = [];
  for (const entry of standings.open.filter((other) => !here.includes(other) && other.session === session)) {
    const withheld = await Promise.all(entry.anchors.map(({ path }) => screen.withholds(path)));
    if (!withheld.includes(true)) elsewhere.push(entry);
  }
  return [...here.slice(0, MAX_SHOWN_FINDINGS), ...elsewhere.slice(-MAX_SHOWN_ELSEWHERE)];
}
