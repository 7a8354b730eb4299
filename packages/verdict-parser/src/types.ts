export type Verdict = "PASS" | "FAIL" | "UNCERTAIN";

export type Severity = "high" | "medium" | "low";

export interface Finding {
  file?: string;
  line?: number;
  severity?: Severity;
  problem: string;
  fix?: string;
}

export type UncertainReason = "empty" | "no-verdict" | "declared" | "contradiction" | "hedged" | "cut-off" | "too-long";

/** What a reply says besides its verdict. */
export interface Details {
  findings: Finding[];
  /** Present if the reply has a part that it calls its summary. */
  summary?: string;
  /** The entries of a JSON list named `resolved`, in which a second review names the findings that are closed. */
  resolved?: string[];
}

export type ParsedVerdict = Details &
  (
    | {
        verdict: "PASS" | "FAIL";
        /** The part of the reply that states the verdict. */
        evidence: string;
      }
    | {
        verdict: "UNCERTAIN";
        reason: UncertainReason;
        /** The reason as a sentence for people. */
        explanation: string;
      }
  );

/** Plain words or phrases, matched in any letter case. */
export interface Words {
  pass: readonly string[];
  fail: readonly string[];
  uncertain: readonly string[];
  /** Labels that announce a verdict, as "verdict" does in `Verdict: PASS`. */
  keys: readonly string[];
}

export interface ParseOptions {
  /** Each list that is given replaces the one in `defaultWords`. */
  words?: Partial<Words>;
}
