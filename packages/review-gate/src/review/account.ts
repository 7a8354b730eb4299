import type { Context } from "../context.ts";
import { type FindingStates, toFinding } from "../ledger/findings.ts";
import { isOn } from "../ledger/ledger.ts";
import { isSerious } from "../ledger/state.ts";
import type { Omission } from "../selection/change.ts";
import type { Account } from "../wording.ts";
import type { Judged } from "./judge.ts";

/** Sums up a strict review, with the findings on these paths. */
export function accountOf(
  context: Context,
  review: Judged,
  leftOut: Omission[],
  { live, open }: FindingStates,
  paths: string[],
): Account {
  const { nameOf } = context;
  const { summary, remarks, dismissed, failure } = review;
  const omissions = [...leftOut, ...review.omissions];
  const files = review.judged.map(({ path }) => nameOf(path));
  const found = live.filter((finding) => paths.some((path) => isOn(finding, path)));
  const serious = found.filter(isSerious);
  const isWhole = files.length > 0 && omissions.every(({ byDesign }) => byDesign);
  const hasFailed = serious.some((finding) => open.includes(finding));
  return {
    verdict: hasFailed ? "FAIL" : isWhole && !review.isUncertain && serious.length === 0 ? "PASS" : "UNCERTAIN",
    ...{ files, summary, remarks, dismissed, failure },
    doubt: review.isUncertain ? summary : undefined,
    findings: found.map((finding) => toFinding(context, finding, open.includes(finding))),
    notCovered: omissions.map(({ path, reason }) => ({ path: nameOf(path), reason })),
  };
}
