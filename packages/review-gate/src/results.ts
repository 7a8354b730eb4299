import type { Verdict } from "@reflexkit/verdict-parser";
import type { Failure, Purpose, Usage } from "./options.ts";

export interface Finding {
  id: string;
  file: string;
  line?: number;
  problem: string;
  fix?: string;
  /** `unverified`: the file has changed since, and no review of the new content has passed. It holds no stop. */
  status: "open" | "unverified";
  at: number;
}

export interface NotCovered {
  path: string;
  reason: string;
}

/** Something that the agent should read once. */
export interface Notice {
  id: string;
  /** For the agent. It contains the id, so that a transcript shows whether it arrived. */
  text: string;
  /** For the user. */
  line: string;
  verdict?: Verdict;
}

/** Empty when there was nothing to ask. */
export interface Advice {
  notice?: Notice;
  failure?: Failure;
}

export interface StopOutcome {
  hold: boolean;
  /** Present when `hold` is true. */
  forAgent?: string;
  /** One line, absent when there is nothing new to say. */
  forUser?: string;
  findings: Finding[];
  notCovered: NotCovered[];
  failure?: Failure;
}

export interface ReviewReport {
  verdict: Verdict | "NOTHING";
  files: string[];
  findings: Finding[];
  notCovered: NotCovered[];
  failure?: Failure;
  text: string;
  line: string;
}

export interface GateStatus {
  running: number;
  open: number;
  unverified: number;
  callsToday: number;
  dailyCalls: number;
  paused?: Failure & { until: number };
}

export interface HistoryEntry {
  at: number;
  session?: string;
  purpose: Purpose;
  files: string[];
  /** The verdict, `answered`, or the kind of failure. */
  outcome: string;
  summary: string;
  /** The size of the prompt. */
  bytes: number;
  ms: number;
  usage?: Usage;
}
