import { createMemoryStore } from "@reflexkit/session-store";
import { changesFrom, commitOf, findCheckout, GitError, gitFields, mergeBase, readContent } from "@reflexkit/worktree";
import type { Context } from "../context.ts";
import { GateError } from "../errors.ts";
import { findingStates } from "../ledger/findings.ts";
import { ledgerIn } from "../ledger/state.ts";
import { Redactor } from "../redaction/redactor.ts";
import { learnWithheld } from "../redaction/withheld.ts";
import type { ReviewReport } from "../results.ts";
import { selectChanges } from "../selection/select.ts";
import { shorten } from "../text.ts";
import { reportWording } from "../wording.ts";
import { accountOf } from "./account.ts";
import { judge } from "./judge.ts";
import { MAX_CALLS } from "./parts.ts";
import type { Job } from "./run.ts";

export interface ReviewOptions extends Pick<Job, "signal" | "onProgress"> {
  /** Reviews all that was done since the branching from this ref. By default, only what is uncommitted. */
  base?: string;
  /** Reviews this branch's commits in place of the working tree. */
  branch?: string;
  /** What the change is meant to do. */
  request?: string;
}

const USUAL_BASES = ["origin/HEAD", "main", "master", "HEAD"];
const MAX_COMMITS = 50;

export async function reviewOnDemand(project: Context, options: ReviewOptions = {}): Promise<ReviewReport> {
  const { branch, request, signal, onProgress } = options;
  const { found, commits, tip } = await changesOf(project.root, options).catch((error) => {
    throw error instanceof GitError ? new GateError(error.message) : error;
  });
  const redactor = await Redactor.open(project);
  await learnWithheld(redactor, [project.root, ...found.map(({ root }) => root)]);
  const { changes, omissions } = await selectChanges(project, redactor, found);
  const isElsewhere = changes.some(({ path, after }) => branch && readContent(path).version !== after.version);
  const context = isElsewhere ? await withOwnLedger(project) : project;

  const job = {
    ...{ stage: "demand" as const, redactor, changes, commits, signal, onProgress },
    commit: branch && tip,
    requests: request ? [shorten(redactor.mask(request), 4000)] : [],
    states: await findingStates(context, changes),
  };
  const review = await judge(context, job, { calls: MAX_CALLS });
  const paths = changes.map(({ path }) => path);
  const account = accountOf(context, review, omissions, await findingStates(context, changes), paths);
  const { files, findings, summary, remarks, notCovered, failure } = account;
  return { files, findings, summary, remarks, notCovered, failure, ...reportWording(account) };
}

/** Findings on a branch that is not checked out are about no file on disk, so they stay out of the project's ledger. */
async function withOwnLedger(context: Context): Promise<Context> {
  const { dismissed } = await ledgerIn(context.shared).get();
  const shared = { ...context.shared, value: createMemoryStore().project(context.root).value };
  await ledgerIn(shared).update((ledger) => ({ ...ledger, dismissed }));
  return { ...context, shared };
}

async function changesOf(root: string, { base, branch }: ReviewOptions) {
  if (!findCheckout(root))
    throw new GateError(`${root} is in no git repository, so there is nothing to compare it with.`);
  const tip = branch === undefined ? await commitOf(root, "HEAD") : await resolved(root, branch);
  const from = await startOf(root, tip, base === undefined && branch !== undefined ? USUAL_BASES : [base ?? "HEAD"]);
  const log = ["log", "-z", "--reverse", "--no-merges", `--max-count=${MAX_COMMITS}`, "--format=%B"];
  const [found, commits] = await Promise.all([
    changesFrom(root, from, branch && tip),
    from === tip ? [] : gitFields(root, [...log, `${from}..${tip}`, "--"]),
  ]);
  return { found, tip, commits: commits.map((message) => message.trim()) };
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
