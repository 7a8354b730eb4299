import type { Verdict } from "../types.ts";

/** The more a claim speaks for the whole review, the lower its rank. Each level of headings adds one to `section`. */
export const RANK = { firm: 0, weak: 1, section: 2, check: 100 };

export const firmIf = (isFirm: boolean): number => (isFirm ? RANK.firm : RANK.weak);

/** One place where the reply seems to give a verdict. */
export interface Claim {
  /** `unknown` is a verdict in a word that the vocabulary lacks, and `prose` one in free words. */
  says: Verdict | "hedged" | "cut-off" | "unknown" | "prose";
  rank: number;
  /** It stands out enough to contradict a PASS of a higher rank. */
  prominent?: boolean;
  closing?: boolean;
  keyed?: boolean;
  /** In a log of several reviews, only the last round counts. */
  round?: number;
  evidence: string;
}

/** The claim that speaks for the whole review, and one that contradicts it. */
export function decide(all: Claim[]): [claim?: Claim, rival?: Claim] {
  const latest = all.reduce((last, { round = 0 }) => Math.max(last, round), 0);
  const claims = all.filter(({ round = latest }) => round === latest);
  const known = claims.filter(({ says }) => says !== "unknown" && says !== "prose");
  const best = known.reduce((lowest, { rank }) => Math.min(lowest, rank), RANK.check);
  const [claim, ...peers] = known.filter(({ rank }) => rank === best);
  if (!claim || best === RANK.check) return [];
  const rival = peers.find(({ says }) => says !== claim.says);
  if (rival) return [claim, rival];
  if (claims.some(({ rank }) => rank < best)) return [];
  if (claim.says !== "PASS") return [claim];

  // That some parts pass says nothing of the whole.
  const isOnly = best === RANK.section && peers.length === 0;
  if (best >= RANK.section && !isOnly && !(peers.at(-1) ?? claim).closing) return [];
  const others = claims.filter(({ rank }) => rank <= Math.max(best, RANK.weak));
  if (others.some(({ says }) => says === "unknown" || (says === "prose" && !claim.keyed))) return [];
  return [claim, known.find(({ says, prominent }) => says !== "PASS" && prominent)];
}
