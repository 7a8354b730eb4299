import { readDetails } from "./findings/details.ts";
import { readBlocks } from "./read/blocks.ts";
import { clean } from "./read/clean.ts";
import { outline } from "./read/outline.ts";
import type { Details, ParsedVerdict, ParseOptions, UncertainReason } from "./types.ts";
import { type Claim, decide } from "./verdict/claim.ts";
import { collectClaims } from "./verdict/claims.ts";
import { vocabularyOf } from "./vocabulary.ts";

const MAX_LENGTH = 1_000_000;
const MAX_EVIDENCE = 200;
const standard = vocabularyOf({});

const EXPLANATIONS: Record<UncertainReason, string> = {
  empty: "The reply is empty",
  "no-verdict": "The reply states no verdict",
  declared: "The reviewer could not decide",
  contradiction: "The reply contradicts itself",
  hedged: "The verdict is hedged or conditional",
  "cut-off": "The reply's JSON is cut off or malformed",
  "too-long": "The reply is longer than 1,000,000 characters",
};

/** Reads the verdict and the findings of a reviewer's reply. Whatever is not clearly PASS or FAIL is UNCERTAIN. */
export function parseVerdict(text: string, options?: ParseOptions): ParsedVerdict {
  if (typeof text !== "string") throw new TypeError(`parseVerdict needs the reply as a string, not ${typeof text}.`);
  const vocabulary = options?.words ? vocabularyOf(options.words) : standard;
  if (text.length > MAX_LENGTH) return uncertain("too-long");
  const blocks = readBlocks(clean(text));
  if (blocks.length === 0) return uncertain("empty");

  const entries = outline(blocks);
  const [claim, rival] = decide(collectClaims(entries, vocabulary));
  const details = readDetails(entries, vocabulary, claim?.says === "FAIL" && !rival);
  if (!claim || claim.says === "unknown" || claim.says === "prose") return uncertain("no-verdict", [], details);
  if (rival) return uncertain("contradiction", [claim, rival], details);
  const { says } = claim;
  if (says === "PASS" || says === "FAIL") return { verdict: says, evidence: evidenceOf(claim), ...details };
  return uncertain(says === "UNCERTAIN" ? "declared" : says, [claim], details);
}

function uncertain(reason: UncertainReason, claims: Claim[] = [], details: Details = { findings: [] }): ParsedVerdict {
  const quotes = [...new Set(claims.map(evidenceOf))].filter(Boolean).join(" / ");
  const explanation = `${EXPLANATIONS[reason]}${quotes ? `: ${quotes}` : "."}`;
  return { verdict: "UNCERTAIN", reason, explanation, ...details };
}

const evidenceOf = ({ evidence }: Claim): string =>
  evidence.length > MAX_EVIDENCE ? `${evidence.slice(0, MAX_EVIDENCE).replace(/[\ud800-\udbff]$/, "")}…` : evidence;
