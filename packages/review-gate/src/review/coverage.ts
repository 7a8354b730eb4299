import { type Survey, TOO_MUCH_REASON, WITHHELD_REASON } from "../content/change.ts";
import type { Context } from "../context.ts";
import type { Standings } from "../ledger/findings.ts";
import { isOn, reviewOf } from "../ledger/ledger.ts";
import type { Failure } from "../options.ts";
import type { NotCovered } from "../results.ts";

export interface Coverage {
  /** Leaving findings aside: PASS only if all that may be sent was reviewed, and without doubt. */
  verdict: "PASS" | "UNCERTAIN";
  files: string[];
  notCovered: NotCovered[];
}

export function coverageOf(
  { nameOf, session }: Context,
  { changes, gaps }: Survey,
  { ledger, live, versionOf }: Standings,
  failure?: Failure,
): Coverage {
  const files: string[] = [];
  const missed = [...gaps];
  let isDoubted = false;
  for (const change of changes) {
    const { path, base, current } = change;
    const outcome = reviewOf(ledger, change, session)?.outcome;
    // A FAIL that was dismissed is no pass.
    if (outcome === "FAIL" && !live.some((entry) => isOn(entry, path))) continue;
    if (versionOf(path) !== current.version) missed.push({ path, reason: "changed during the review" });
    else if (outcome === "PARTIAL") missed.push({ path, reason: "only its first part was reviewed" });
    else if (outcome) files.push(nameOf(path));
    else if (base.version !== current.version)
      missed.push({ path, reason: failure ? "the review could not be had" : TOO_MUCH_REASON });
    isDoubted ||= outcome === "UNCERTAIN";
  }
  const isComplete = missed.every(({ reason }) => reason === WITHHELD_REASON);
  const notCovered = missed.map(({ path, reason }) => ({ path: nameOf(path), reason }));
  return { verdict: isComplete && !isDoubted ? "PASS" : "UNCERTAIN", files, notCovered };
}
