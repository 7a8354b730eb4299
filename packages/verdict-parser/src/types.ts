export type Verdict = "PASS" | "FAIL" | "UNCERTAIN";

export interface Finding {
  file?: string;
  line?: number;
  problem: string;
  fix?: string;
}

export type UncertainReason = "empty" | "no-verdict" | "declared" | "contradiction" | "hedged" | "cut-off" | "too-long";

export type ParsedVerdict =
  | {
      verdict: "PASS" | "FAIL";
      /** The part of the reply that states the verdict. */
      evidence: string;
      findings: Finding[];
    }
  | {
      verdict: "UNCERTAIN";
      reason: UncertainReason;
      /** The reason as a sentence for people. */
      explanation: string;
      findings: Finding[];
    };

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
