import type { Claim } from "./claims/claim.ts";
import { collectClaims } from "./claims/collect.ts";
import { collectFindings } from "./findings/collect.ts";
import { readBlocks } from "./read/blocks.ts";
import { clean } from "./read/clean.ts";
import type { Finding, ParsedVerdict, ParseOptions, UncertainReason } from "./types.ts";
import { vocabularyOf } from "./vocabulary.ts";

const maxLength = 1_000_000;
const maxEvidence = 200;

const explanations: Record<UncertainReason, string> = {
  empty: "The reply is empty",
  "no-verdict": "The reply states no verdict",
  declared: "The reviewer could not decide",
  contradiction: "The reply contradicts itself",
  hedged: "The verdict is hedged or conditional",
  "cut-off": "The reply's JSON is cut off or malformed",
  "too-long": "The reply is longer than 1,000,000 characters",
};

/**
 * Reads the verdict and the findings of a reviewer's reply. Whatever is not clearly a PASS or a FAIL is UNCERTAIN.
 *
 * @example
 * parseVerdict("**Verdict:** FAIL\nThe lock is never released.").verdict; // "FAIL"
 */
export function parseVerdict(text: string, options?: ParseOptions): ParsedVerdict {
  if (typeof text !== "string") throw new TypeError(`parseVerdict needs the reply as a string, not ${typeof text}.`);
  const vocabulary = vocabularyOf(options?.words);
  if (text.length > maxLength) return uncertain("too-long", [], []);
  const blocks = readBlocks(clean(text));
  if (blocks.length === 0) return uncertain("empty", [], []);

  const [claim, rival] = decisive(collectClaims(blocks, vocabulary));
  const findings = collectFindings(blocks, vocabulary, claim?.says === "FAIL" && !rival);
  if (!claim) return uncertain("no-verdict", [], findings);
  if (rival) return uncertain("contradiction", [claim, rival], findings);
  if (claim.says === "PASS" || claim.says === "FAIL")
    return { verdict: claim.says, evidence: evidenceOf(claim), findings };
  return uncertain(claim.says === "UNCERTAIN" ? "declared" : claim.says, [claim], findings);
}

/** The weightiest claim, and one that disagrees with it. */
function decisive(claims: Claim[]): [claim: Claim | undefined, rival: Claim | undefined] {
  const claim = claims.find(({ weight }) => weight === "firm") ?? claims.find(({ weight }) => weight === "soft");
  const disagrees = ({ says, weight }: Claim) =>
    weight === "item" ? says === "FAIL" && claim?.says === "PASS" : weight === claim?.weight && says !== claim.says;
  return [claim, claims.find(disagrees)];
}

function uncertain(reason: UncertainReason, claims: Claim[], findings: Finding[]): ParsedVerdict {
  const quotes = [...new Set(claims.map(evidenceOf))].filter(Boolean).join(" / ");
  return {
    verdict: "UNCERTAIN",
    reason,
    explanation: `${explanations[reason]}${quotes ? `: ${quotes}` : "."}`,
    findings,
  };
}

const evidenceOf = ({ evidence }: Claim): string =>
  evidence.length > maxEvidence ? `${evidence.slice(0, maxEvidence).replace(/[\ud800-\udbff]$/, "")}…` : evidence;
