import { isProse } from "../read/blocks.ts";
import type { Entry } from "../read/outline.ts";
import { plain } from "../read/plain.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { type Claim, RANK } from "./claim.ts";
import { type Place, placesOf } from "./place.ts";
import { readAfterKey, readStatements, type Statement } from "./statement.ts";
import { jsonClaims, tableClaims } from "./structured.ts";

/** Codex's own review states no verdict, but marks its urgent findings so. */
const URGENT_FINDING = /^- \[P[01]\] .{1,300} — .{1,300}:\d+(?:-\d+)?$/;

/** Every claim that is the reviewer's own, ranked by its form and its place in the outline. */
export const collectClaims = (entries: Entry[], vocabulary: Vocabulary): Claim[] =>
  placesOf(entries, vocabulary).flatMap((place) => {
    const best = place.depth > 0 ? RANK.section + place.depth - 1 : place.quoted ? RANK.weak : RANK.firm;
    return claimsAt(place, vocabulary).map((claim) => ({ ...claim, rank: Math.max(claim.rank, best) }));
  });

function claimsAt(place: Place, vocabulary: Vocabulary): Claim[] {
  const { entry, key, previous, opening, closing, quoted } = place;
  if (entry.kind === "table") return tableClaims(entry.rows, vocabulary);
  if (entry.kind === "json") {
    if (entry.value) return jsonClaims(entry.value, vocabulary, place.first && closing && !previous);
    return [{ says: "cut-off", rank: firmIf(!previous), evidence: "" }];
  }
  // Code counts only where the verdict is due.
  if (entry.kind === "code" && !(key === "verdict" && isProse(entry))) return [];
  const evidence = entry.text.split("\n", 1).join().trim();
  if (URGENT_FINDING.test(evidence)) return [{ says: "FAIL", rank: RANK.weak, evidence }];

  const words = entry.words || plain(evidence);
  const own = readStatements(words, vocabulary);
  const answer = key && !own.some(({ form }) => form === "verdict") && readAfterKey(key, previous, words, vocabulary);
  return (answer ? [answer, ...own.filter(({ form }) => form === "sentence")] : own).flatMap((statement) => {
    const { says, form, alone, capitals, everyday } = statement;
    const standsOut = capitals ? alone || !everyday : alone && form !== "everyday";
    const prominent = standsOut && !quoted && (opening || closing || form === "part");
    const rank = rankOf(statement, place);
    return rank === undefined ? [] : { says, rank, prominent, closing, evidence };
  });
}

function rankOf({ form, says, alone, capitals, everyday, reason }: Statement, place: Place): number | undefined {
  const { first, opening, closing, summing, listed, introduced } = place;
  if (place.unreviewed && (everyday || (!capitals && form !== "verdict"))) return undefined;
  if (form === "verdict") return firmIf(alone || capitals || !everyday || /^[A-Z(]/.test(reason));
  // A failed aspect that opens the reply fails the whole.
  if (form === "part") return first && (says === "FAIL" || closing) ? RANK.weak : RANK.check;
  if (!opening && !closing && !(summing && form === "everyday")) return undefined;
  if (form === "everyday") {
    if (everyday && !alone && (!capitals || says === "PASS")) return undefined;
    return introduced ? RANK.check : firmIf(!everyday && (capitals || (opening && alone)));
  }
  if (introduced || (listed && !first)) return capitals && (opening || alone) ? RANK.check : undefined;
  // "OK, let me look" and "Block comments were updated" are small talk, unlike "OK, no issues" and "Failed. It leaks."
  const givesReason = says === "FAIL" ? capitals || /^[A-Z]/.test(reason) : reason.startsWith("no ");
  if (everyday && !(alone ? opening : first && givesReason)) return undefined;
  const isWeakApproval = everyday && says === "PASS" && !(alone && capitals);
  return firmIf((first || capitals || (alone && opening)) && !isWeakApproval);
}

const firmIf = (isFirm: boolean): number => (isFirm ? RANK.firm : RANK.weak);
