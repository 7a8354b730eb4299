import type { Verdict } from "../types.ts";

/** The more a claim speaks for the whole review, the lower its rank. Each level of headings adds one to `section`. */
export const RANK = { firm: 0, weak: 1, section: 2, check: 100 };

/** One place where the reply seems to give a verdict. */
export interface Claim {
  /** `unknown` is a verdict in a word that the vocabulary lacks, and `prose` one in free words. */
  says: Verdict | "hedged" | "cut-off" | "unknown" | "prose";
  rank: number;
  /** It stands out enough to contradict a PASS of a higher rank. */
  prominent?: boolean;
  closing?: boolean;
  evidence: string;
}

/** The claim that speaks for the whole review, and one that contradicts it. */
export function decide(claims: Claim[]): [claim?: Claim, rival?: Claim] {
  const [claim, ...peers] = highest(claims.filter(({ says }) => says !== "unknown" && says !== "prose"));
  if (!claim || claim.rank === RANK.check) return [];
  const rival = peers.find(({ says }) => says !== claim.says);
  if (rival) return [claim, rival];
  const outranks = ({ says, rank }: Claim) =>
    says === "unknown" && claim.says === "PASS" ? rank <= claim.rank : rank < claim.rank;
  if (claims.some(outranks)) return [];
  if (claim.says !== "PASS") return [claim];
  // That some parts pass says nothing of the whole.
  const isOnly = claim.rank === RANK.section && peers.length === 0;
  if (claim.rank >= RANK.section && !isOnly && !(peers.at(-1) ?? claim).closing) return [];
  return [claim, claims.find(({ says, prominent }) => says === "FAIL" && prominent)];
}

function highest(claims: Claim[]): Claim[] {
  const best = claims.reduce((lowest, { rank }) => Math.min(lowest, rank), RANK.check);
  return claims.filter(({ rank }) => rank === best);
}
