// What a review's result does to the findings. Nothing here reads a disk.
import type { Verdict } from "@reflexkit/verdict-parser";
import { hash } from "@reflexkit/worktree";
import type { Remark } from "../results.ts";
import { type Files, isCurrent, isOn, stateOf } from "./ledger.ts";
import { type Anchor, isSerious, type Ledger, type StoredFinding } from "./state.ts";

const MAX_REVIEWED = 3000;
const MAX_OPEN = 500;
const MAX_CLOSED = 50;

export interface Judgement {
  at: number;
  session?: string;
  /** The files were judged whole and as finished work. A background review only warns. */
  strict: boolean;
  verdict: Verdict;
  files: Anchor[];
  /** The findings that the reviewer was shown, and those that it called resolved. */
  shown: string[];
  resolved: string[];
  /** Findings on changes that another session made. They are neither made again nor closed by a mere PASS. */
  foreign: string[];
  /** The reasons for a FAIL, each with the changed files that it is about. */
  findings: (Partial<Remark> & { problem: string; paths: string[] })[];
}

export interface Settlement {
  /** The files that the result counts for. */
  paths: string[];
  made: StoredFinding[];
  /** The ids of dismissed findings that the reviewer reported again. */
  repeated: string[];
}

/** Enters a review's result for the files that still contain what was reviewed. */
export function settle(ledger: Ledger, judgement: Judgement, now: Files): [Ledger, Settlement] {
  const { session, strict, verdict } = judgement;
  const outdated = outdatedIn(ledger, judgement, now);
  const files = judgement.files.filter(({ path }) => !outdated.has(path));
  const reported = judgement.findings
    .filter(({ paths }) => paths.every((path) => !outdated.has(path)))
    .map((finding) => toStored(finding, judgement));
  const dismissalOf = (finding: StoredFinding) => ledger.dismissed.find((other) => isSame(finding, other));
  const fresh = [
    ...new Map(
      reported.filter((one) => !dismissalOf(one) && !judgement.foreign.includes(one.id)).map((one) => [one.id, one]),
    ).values(),
  ];
  const hasPassed = verdict !== "UNCERTAIN" && !fresh.some(isSerious);

  /** A reviewer that is shown a finding must repeat it, so it is replaced by whatever is said of its files now. */
  function fateOf(finding: StoredFinding): "kept" | "closed" | "removed" {
    if (fresh.some(({ id }) => id === finding.id)) return "removed";
    if (!judgement.shown.includes(finding.id) || finding.anchors.some(({ path }) => outdated.has(path))) return "kept";
    const covered = judgement.foreign.includes(finding.id) ? [] : files.filter(({ path }) => isOn(finding, path));
    const hasFailedAnew = covered.every(({ path }) => fresh.some((other) => isSerious(other) && isOn(other, path)));
    const isResolved = judgement.resolved.includes(finding.id) && verdict !== "UNCERTAIN" && outdated.size === 0;
    if (!isResolved && (covered.length === 0 || !(hasPassed || hasFailedAnew))) return "kept";
    if (stateOf(finding, now) !== "open") return "closed";
    // Of unchanged content, only a strict review may take a finding back.
    return strict ? "removed" : "kept";
  }

  const kept = ledger.findings.flatMap((finding) => {
    const fate = fateOf(finding);
    return fate === "removed" ? [] : fate === "closed" ? { ...finding, closed: true } : finding;
  });
  // The reviewer may insist in other words, and the agent's answer is still to the same code.
  const answered = ledger.findings.filter((finding) => finding.answer && stateOf(finding, now) === "open");
  const made = fresh.map((finding) => ({
    ...finding,
    answer: answered.find((other) => finding.anchors.some(({ path }) => isOn(other, path)))?.answer,
  }));
  const findings = [
    ...kept.filter(({ closed }) => closed).slice(-MAX_CLOSED),
    ...[...kept.filter(({ closed }) => !closed), ...made].slice(-MAX_OPEN),
  ];
  const reviewed = files.map(({ path, version, from }) => ({ path, version, base: from, session, strict }));
  return [
    { ...ledger, findings, reviewed: [...ledger.reviewed, ...reviewed].slice(-MAX_REVIEWED) },
    { paths: files.map(({ path }) => path), made, repeated: reported.flatMap((one) => dismissalOf(one)?.id ?? []) },
  ];
}

/** The files that have changed since they were sent, or on which a strict review has overtaken a background one. */
function outdatedIn({ reviewed }: Ledger, { files, findings, strict }: Judgement, now: Files): Set<string> {
  const judged = new Set(reviewed.filter((review) => review.strict).map(({ path, version }) => version + path));
  const isOutdated = (file: Anchor) => !isCurrent(file, now) || (!strict && judged.has(file.version + file.path));
  const outdated = new Set(files.filter(isOutdated).map(({ path }) => path));
  // A finding that may be about an outdated file is dropped, so all of its files need another review.
  for (const { paths } of findings)
    if (paths.some((path) => outdated.has(path))) for (const path of paths) outdated.add(path);
  return outdated;
}

/** The same words about the same file get the same id, round after round. */
function toStored(
  { paths, ...words }: Judgement["findings"][number],
  { at, session, files }: Judgement,
): StoredFinding {
  const anchors = files.filter(({ path }) => paths.includes(path));
  // The letter keeps a command line from reading the id as a number.
  return { id: `f${hash(JSON.stringify([paths, words.problem])).slice(0, 6)}`, at, session, anchors, ...words };
}

/** Similar words can describe another fault, so only the same ones count. The reviewer is asked to judge the rest. */
function isSame(a: StoredFinding, b: StoredFinding): boolean {
  const words = ({ problem }: StoredFinding) =>
    problem
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim();
  return words(a) === words(b) && a.anchors.some(({ path }) => isOn(b, path));
}
