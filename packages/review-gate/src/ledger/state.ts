import type { Scope } from "@reflexkit/session-store";
import type { Remark } from "../results.ts";
import { stored } from "../stored.ts";

/** What reviewers have said about a project's files, and what the user has said about that. */
export interface Ledger {
  findings: StoredFinding[];
  dismissed: StoredDismissal[];
  /** The oldest first. */
  reviewed: Reviewed[];
}

export interface StoredFinding extends Partial<Remark> {
  id: string;
  at: number;
  session?: string;
  /** The file at fault, or all the files of the review if the reviewer named none of them. `file` is then what it named. */
  anchors: Anchor[];
  problem: string;
  answer?: string;
  /** Closed findings are kept, since they apply again if the same content comes back. */
  closed?: boolean;
}

export interface StoredDismissal extends StoredFinding {
  reason?: string;
}

/** The content that a finding is about. */
export interface Anchor {
  path: string;
  version: string;
  /** The version together with the file's mode and line endings. */
  fingerprint?: string;
  /** The version from which the failed change began. */
  from: string;
  /** Versions without the failed change. */
  origins: string[];
}

export interface Reviewed {
  path: string;
  version: string;
  /** The version from which all changes up to this one were reviewed. */
  base: string;
  session?: string;
  /** It was judged as finished work, at a stop or on demand. */
  strict?: boolean;
}

export const ledgerIn = (shared: Scope) =>
  stored<Ledger>(shared, "ledger", { findings: [], dismissed: [], reviewed: [] });

/** A finding without a severity counts as high. */
export const isSerious = ({ severity }: Partial<Remark>): boolean => severity !== "low";
