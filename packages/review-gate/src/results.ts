import type { Verdict } from "@reflexkit/verdict-parser";
import type { Failure, Purpose, Usage } from "./options.ts";

/** Something that the reviewer says about a place in the code. */
export interface Remark {
  file: string;
  line?: number;
  problem: string;
  fix?: string;
  severity: "high" | "medium" | "low";
}

/** A reason for which a review failed. It blocks a stop if it is open and its severity is not low. */
export interface Finding extends Remark {
  id: string;
  /** `unverified`: the file has changed since, and no review of the new content has passed. */
  status: "open" | "unverified";
  /** The agent's reason for thinking it wrong, which the reviewer did not accept. */
  answer?: string;
  at: number;
}

/** A finding that the user has rejected. */
export interface Dismissal extends Pick<Finding, "id" | "file" | "line" | "problem" | "at"> {
  reason?: string;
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
  /** The stop is blocked, and the agent should go on. */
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
  /** The reviewer's own words. For UNCERTAIN, they say what it lacked. */
  summary: string;
  /** What the reviewer noted without failing the change. */
  remarks: Remark[];
  notCovered: NotCovered[];
  failure?: Failure;
  text: string;
  line: string;
}

/** Reviews under way, and findings that are not closed. Those of low severity are not counted. */
export interface Counts {
  running: number;
  open: number;
}

export interface GateStatus extends Counts {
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
