import type { Change } from "../content/change.ts";
import { ABSENT } from "../content/content.ts";

/** What reviewers have said about a project's files. Nothing here touches a disk. */
export interface Ledger {
  findings: Entry[];
  /** The oldest first. */
  reviewed: Reviewed[];
}

export interface Entry {
  id: string;
  at: number;
  session?: string;
  /** The file at fault, or all the files of the review if the reviewer named none of them. */
  anchors: Anchor[];
  /** What the reviewer called the file, if it is no anchor. */
  file?: string;
  line?: number;
  problem: string;
  fix?: string;
  /** Closed findings are kept, since they hold again if the same content comes back. */
  closed?: boolean;
  /** The versions at which a reviewer was last shown it. */
  checked?: string;
}

export interface Anchor {
  path: string;
  /** The content that failed. */
  version: string;
  /** Where the failed diff began. */
  from: string;
  /** Versions without the failed change. */
  origins: string[];
}

export interface Reviewed {
  path: string;
  version: string;
  /** The version from which all changes up to this one were reviewed. */
  base: string;
  /** `CLEAR` is a file without findings in a review that failed. `PARTIAL` was too large to be sent whole. */
  outcome: "PASS" | "FAIL" | "UNCERTAIN" | "CLEAR" | "PARTIAL";
  at: number;
  session?: string;
}

export type VersionOf = (path: string) => string;
export type Standing = "open" | "unverified" | "closed";

/** A verdict belongs to content, so where a finding stands follows from what its files hold now. */
export function standingOf({ anchors, closed }: Entry, versionOf: VersionOf): Standing {
  if (anchors.every(({ path, version }) => versionOf(path) === version)) return "open";
  const isUndone = ({ path, origins }: Anchor) => [ABSENT.version, ...origins].includes(versionOf(path));
  return closed || anchors.every(isUndone) ? "closed" : "unverified";
}

/** Writes down which findings have been reverted, deleted or brought back. */
export function observe(ledger: Ledger, versionOf: VersionOf): void {
  for (const entry of ledger.findings) entry.closed = standingOf(entry, versionOf) === "closed";
}

export function rename(ledger: Ledger, from: string, to: string): void {
  const places = [...ledger.findings.flatMap(({ anchors }) => anchors), ...ledger.reviewed];
  for (const place of places) if (place.path === from) place.path = to;
}

export const isOn = ({ anchors }: Entry, path: string): boolean => anchors.some((anchor) => anchor.path === path);

export const signatureOf = ({ anchors }: Entry, versionOf: VersionOf): string =>
  anchors.map(({ path }) => versionOf(path)).join();

/** Another session's review counts only if it began from the same base, since it left out what was not its own. */
export function reviewOf(
  { reviewed }: Ledger,
  { path, base, current }: Change,
  session?: string,
): Reviewed | undefined {
  return reviewed.findLast(
    (entry) =>
      entry.version === current.version &&
      entry.path === path &&
      (entry.base === base.version || !entry.session || entry.session === session),
  );
}
