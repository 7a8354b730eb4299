import type { Verdict } from "../types.ts";

/** One place where the reply seems to give a verdict. */
export interface Claim {
  says: Verdict | "hedged" | "cut-off";
  /**
   * - `firm`: the reviewer's verdict.
   * - `soft`: may be something else, so it counts only when nothing is firm.
   * - `item`: about one check of several, or perhaps a quotation. It gives no verdict, but a failed one contradicts a PASS.
   */
  weight: "firm" | "soft" | "item";
  evidence: string;
}
