import type { Verdict } from "@reflexkit/verdict-parser";
import { hash } from "../content/content.ts";
import {
  type Anchor,
  type Entry,
  isOn,
  type Ledger,
  type Reviewed,
  signatureOf,
  standingOf,
  type VersionOf,
} from "./ledger.ts";

const MAX_REVIEWED = 3000;
const MAX_OPEN = 500;
const MAX_CLOSED = 50;

export interface JudgedFile extends Anchor {
  base: string;
  /** What is already known to be missing from this file's review. */
  doubt?: "UNCERTAIN" | "PARTIAL";
}

export interface Objection {
  paths: string[];
  file?: string;
  line?: number;
  problem: string;
  fix?: string;
}

export interface Judgement {
  at: number;
  session?: string;
  verdict: Verdict;
  files: JudgedFile[];
  /** The findings that the reviewer was shown, and those that it called resolved. */
  shown: string[];
  resolved: string[];
  objections: Objection[];
}

/** Enters a review's result for the files that still hold what was reviewed. Gives those, and the findings made. */
export function settle(
  ledger: Ledger,
  judgement: Judgement,
  versionOf: VersionOf,
): { files: JudgedFile[]; made: Entry[] } {
  const { at, session, verdict, objections } = judgement;
  const outdated = new Set(
    judgement.files.filter(({ path, version }) => versionOf(path) !== version).map(({ path }) => path),
  );
  // An objection that may be about an outdated file is dropped, so all of its files need another review.
  for (const { paths } of objections)
    if (paths.some((path) => outdated.has(path))) for (const path of paths) outdated.add(path);
  const files = judgement.files.filter(({ path }) => !outdated.has(path));
  const made = objections
    .filter(({ paths }) => paths.every((path) => !outdated.has(path)))
    .map((objection) => entryFor(objection, judgement));
  const failed = (path: string) => made.some((entry) => isOn(entry, path));

  for (const entry of ledger.findings.filter(({ id }) => judgement.shown.includes(id))) {
    const covered = files.filter(({ path }) => isOn(entry, path));
    if (covered.length === 0 || entry.anchors.some(({ path }) => outdated.has(path))) continue;
    entry.checked = signatureOf(entry, versionOf);
    const answered = covered.every(({ path, doubt }) => failed(path) || (verdict === "PASS" && doubt !== "PARTIAL"));
    if (answered && standingOf(entry, versionOf) === "unverified") entry.closed = true;
  }

  // A change elsewhere can mend a file that is itself unchanged, but only if the reviewer says so.
  const resolved = verdict === "PASS" && outdated.size === 0 ? judgement.resolved : [];
  const isResolved = (entry: Entry) =>
    resolved.includes(entry.id) && judgement.shown.includes(entry.id) && !files.some(({ path }) => isOn(entry, path));
  const kept = ledger.findings.filter((entry) => !isResolved(entry) && made.every(({ id }) => id !== entry.id));
  const unique = [...new Map(made.map((entry) => [entry.id, entry])).values()];
  ledger.findings = [
    ...kept.filter(({ closed }) => closed).slice(-MAX_CLOSED),
    ...[...kept.filter(({ closed }) => !closed), ...unique].slice(-MAX_OPEN),
  ];

  const reviewed = files.map(({ path, version, base, doubt }): Reviewed => {
    const unfailed = doubt ?? (verdict === "FAIL" ? "CLEAR" : verdict);
    return { path, version, base, at, session, outcome: failed(path) && doubt !== "PARTIAL" ? "FAIL" : unfailed };
  });
  ledger.reviewed = [...ledger.reviewed, ...reviewed].slice(-MAX_REVIEWED);
  return { files, made: unique };
}

/** The same words about the same file get the same id, round after round. */
function entryFor({ paths, ...words }: Objection, { at, session, files }: Judgement): Entry {
  const anchors = files
    .filter(({ path }) => paths.includes(path))
    .map(({ path, version, from, origins }) => ({ path, version, from, origins }));
  // The letter keeps a command line from reading the id as a number.
  return { id: `f${hash(JSON.stringify([paths, words.problem])).slice(0, 6)}`, at, session, anchors, ...words };
}
