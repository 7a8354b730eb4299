import { listMarker } from "../read/plain.ts";
import type { Vocabulary } from "../vocabulary.ts";
import type { Claim } from "./claim.ts";
import * as phrases from "./phrases.ts";
import { isQuote, type Place } from "./place.ts";
import { readStatements, type Statement } from "./statement.ts";

interface Position {
  first: boolean;
  opening: boolean;
  last: boolean;
  closing: boolean;
  listed: boolean;
  /** A neighbour in the same list has a verdict too. */
  inChecklist: boolean;
  quoted: boolean;
}

const openingLines = 5;
const closingLines = 3;
/** A line of a diff, which only looks like a list item. */
const diffLine = /^[+-] ?\w+ = /;
const markedWord = /^\W{0,12}(?:<\w+>)?[A-Za-z]{2,}(?:\]|\*\*|__|<\/)/;

/** The claims of the line at `index`, weighed by their form and position. */
export function lineClaims(places: Place[], index: number, vocabulary: Vocabulary): Claim[] {
  const place = places[index];
  if (place?.block.kind !== "line") return [];
  const { block, text, before, after, introduced, announced, shown } = place;
  const key = before.replace(/(?: is)? ?:?$/, "");
  const keyed = announced ? readStatements(`${key}: ${text}`, vocabulary, "none") : [];
  const statements =
    keyed.length > 0 ? keyed : readStatements(text, vocabulary, markedWord.test(block.text) ? "markup" : "none");
  if (statements.length === 0 || diffLine.test(block.text)) return [];

  const isCheck = (near: Place | undefined) =>
    near?.block.kind === "line" &&
    listMarker.test(near.block.text) &&
    readStatements(near.text, vocabulary, "markup").length > 0;
  const isIndented = index > 0 && /^(?: {4}|\t)/.test(block.text);
  const position: Position = {
    first: index === 0 || (index === 1 && introduced),
    opening: index < openingLines + Number(announced),
    last: index === places.length - 1,
    closing: index >= places.length - closingLines && block.spaced,
    listed: listMarker.test(block.text),
    inChecklist: isCheck(places[index - 1]) || isCheck(places[index + 1]),
    quoted: isQuote(block) || isIndented,
  };
  const isUnderCheck = phrases.checkName.test(before);
  const isUnfinished = phrases.noReview.test(after);
  const opensLegend = /^FAIL\W+(?:if|when|means|otherwise)\b/.test(after);
  return statements.flatMap((statement) => {
    if (opensLegend && statement.form === "word" && !statement.alone) return [];
    if (statement.form !== "key" && (isIndented || isUnderCheck || (statement.everyday && isUnfinished))) return [];
    const weight = weigh(statement, position);
    if (!weight) return [];
    const isExhibit = shown && statement.alone && statement.form !== "key";
    return [{ says: statement.says, weight: isExhibit ? "item" : weight, evidence: block.text.trim() }];
  });
}

function weigh({ form, alone, capitals, everyday, says }: Statement, position: Position): Claim["weight"] | undefined {
  const { first, opening, last, closing, listed, inChecklist, quoted } = position;
  const firmIf = (isFirm: boolean) => (isFirm ? "firm" : "soft");
  if (form === "key") return firmIf(!quoted && (alone || !everyday || says !== "PASS"));
  // A failed aspect that opens the reply fails the whole. One that passed says nothing of what follows it.
  if (form === "aspect") return first && (last || says === "FAIL") ? "soft" : "item";
  if (!opening && !last && !closing) return undefined;
  if (form === "everyday-key") return firmIf(!quoted && (capitals || (opening && !everyday)) && says !== "UNCERTAIN");

  const standsOut = alone && capitals;
  if (listed && (inChecklist || !(first || standsOut))) return capitals && opening ? "item" : undefined;
  if (quoted) return first || standsOut ? "soft" : undefined;
  const isWeakApproval = everyday && says === "PASS" && !(standsOut && opening);
  if (isWeakApproval && !opening) return undefined;
  if (first) return firmIf(!isWeakApproval);
  if (capitals) return firmIf(!isWeakApproval && (opening || alone || form === "sentence"));
  return !everyday && (alone || last || opening) ? firmIf(alone && opening) : undefined;
}
