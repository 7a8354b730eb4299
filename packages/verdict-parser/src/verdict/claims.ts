import { isProse } from "../read/blocks.ts";
import { type Entry, isHeading, isListed } from "../read/outline.ts";
import { plain } from "../read/plain.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { type Claim, firmIf, RANK } from "./claim.ts";
import { type Place, placesOf } from "./place.ts";
import { readAfterKey, readStatements, type Statement } from "./statement.ts";
import { aspectClaim, jsonClaims, tableClaims } from "./structured.ts";

/** Codex's own review states no verdict, but marks its urgent findings so. */
const URGENT_FINDING = /^- \[P[01]\] .{1,300} — .{1,300}:\d+(?:-\d+)?$/;

/** Every claim that is the reviewer's own, ranked by its form and its place in the outline. */
export const collectClaims = (entries: Entry[], vocabulary: Vocabulary): Claim[] =>
  placesOf(entries, vocabulary).flatMap((place) => {
    const { entry, key, previous, depth, quoted, round } = place;
    const best = depth > 0 ? RANK.section + depth - 1 : firmIf(!quoted);
    const aspects = key === "verdict" && /verdict/i.test(previous) && aspectClaim(entry, entries, vocabulary);
    const claims = aspects ? [aspects] : claimsAt(place, vocabulary);
    if (round && /^round/i.test(entry.words)) claims.push({ says: "prose", rank: RANK.check, evidence: "" });
    return claims.map((claim) => ({ ...claim, rank: Math.max(claim.rank, best), round }));
  });

function claimsAt(place: Place, vocabulary: Vocabulary): Claim[] {
  const { entry, key, previous, opening, closing, quoted } = place;
  if (entry.kind === "table") return tableClaims(entry.rows, vocabulary);
  if (entry.kind === "json") {
    if (entry.value) return jsonClaims(entry.value, vocabulary);
    return [{ says: "cut-off", rank: firmIf(!previous), evidence: "" }];
  }
  // Code counts only where the verdict is due.
  if (entry.kind === "code" && !(key === "verdict" && isProse(entry))) return [];
  const evidence = entry.text.split("\n", 1).join().trim();
  if (URGENT_FINDING.test(evidence)) return [{ says: "FAIL", rank: RANK.weak, evidence }];
  // The heading "Approved items" names a list.
  if (isHeading(entry) && /^\w+(?:ed|ED) \w{3,}s\b/.test(entry.words)) return [];

  const words = (entry.words || plain(evidence)) + place.wrapped;
  const own = readStatements(words, vocabulary);
  const answer = key && !own.some(({ form }) => form === "verdict") && readAfterKey(key, previous, words, vocabulary);
  return (answer ? [answer, ...own.filter(({ form }) => form === "sentence")] : own).flatMap((statement) => {
    const { form, alone, capitals, everyday } = statement;
    const says = everyday && form === "word" && statement.says === "PASS" && !closing ? "hedged" : statement.says;
    const prominent = (capitals || alone) && !quoted && (opening || closing || form === "part");
    const rank = rankOf(statement, place);
    return rank === undefined ? [] : { says, rank, prominent, closing, keyed: form === "verdict", evidence };
  });
}

function rankOf({ form, says, word, alone, capitals, everyday }: Statement, place: Place): number | undefined {
  const { first, opening, closing, depth, entry, introduced } = place;
  if (form === "verdict") return RANK.firm;
  if (form === "part") return first && says === "FAIL" ? RANK.weak : RANK.check;
  // "OK, let me look" is small talk, and "Status: ready" may be that of a plan.
  if (
    everyday &&
    !(first && alone && (closing || entry.words === word)) &&
    !(capitals && (says === "FAIL" || place.key))
  )
    return undefined;
  if (!opening && !closing && (depth > 0 || form !== "everyday")) return undefined;
  if (introduced || (isListed(entry) && !first && form !== "everyday")) return capitals ? RANK.check : undefined;
  return firmIf(first || capitals || (opening && alone));
}
