// Where a finding stands. Nothing here reads a disk.
import { ABSENT, type Content, fingerprint } from "@reflexkit/worktree";
import type { Anchor, Ledger, StoredFinding } from "./state.ts";

const MAX_DISMISSED = 500;

/** What each file contains now. */
export type Files = (path: string) => Omit<Content, "text">;

export const isCurrent = ({ path, version, fingerprint: exact }: Anchor, files: Files): boolean =>
  exact ? fingerprint(files(path)) === exact : files(path).version === version;

/** A verdict belongs to content, so a finding's state follows from what its files contain now. */
export function stateOf({ anchors, closed }: StoredFinding, files: Files): "open" | "unverified" | "closed" {
  if (anchors.every((anchor) => isCurrent(anchor, files))) return "open";
  const isUndone = ({ path, origins }: Anchor) => [ABSENT.version, ...origins].includes(files(path).version);
  return closed || anchors.every(isUndone) ? "closed" : "unverified";
}

/** Follows renamed files, and notes which findings have been reverted, deleted or brought back. */
export function refreshed(ledger: Ledger, files: Files, renames: ReadonlyMap<string, string | undefined>): Ledger {
  const moved = <T extends { path: string }>(place: T): T => ({
    ...place,
    path: renames.get(place.path) ?? place.path,
  });
  const followed = <T extends StoredFinding>(finding: T): T => ({ ...finding, anchors: finding.anchors.map(moved) });
  return {
    findings: ledger.findings
      .map(followed)
      .map((finding) => ({ ...finding, closed: stateOf(finding, files) === "closed" })),
    dismissed: ledger.dismissed.map(followed),
    reviewed: renames.size > 0 ? ledger.reviewed.map(moved) : ledger.reviewed,
  };
}

export function withDismissed(ledger: Ledger, ids: readonly string[], at: number, reason?: string): Ledger {
  const chosen = ledger.findings.filter(({ id }) => ids.includes(id));
  return {
    ...ledger,
    findings: ledger.findings.filter((finding) => !chosen.includes(finding)),
    dismissed: [...ledger.dismissed, ...chosen.map((finding) => ({ ...finding, at, reason }))].slice(-MAX_DISMISSED),
  };
}

export const withAnswer = (ledger: Ledger, ids: readonly string[], answer: string): Ledger => ({
  ...ledger,
  findings: ledger.findings.map((finding) => (ids.includes(finding.id) ? { ...finding, answer } : finding)),
});

export const isOn = ({ anchors }: StoredFinding, path: string): boolean =>
  anchors.some((anchor) => anchor.path === path);
