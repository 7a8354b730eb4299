import type { Verdict } from "../types.ts";
import { everydayWord, type Vocabulary } from "../vocabulary.ts";
import * as phrases from "./phrases.ts";

export interface WordUse {
  says: Verdict | "hedged";
  /** Nothing but punctuation follows the word. */
  alone: boolean;
  capitals: boolean;
  everyday: boolean;
}

/** What sets a word apart as a verdict: a key before it, markup around it, or nothing. */
export type Support = "key" | "markup" | "none";

const delimiter =
  /^(?: ?[.,;!—–…。、]| \(|\((?=[a-z ]+\)(?::|$)|[^ -~])| ?:(?!:)| -|-[ -]| ?[-=]>| ?[→|·•]| ?\/ ?(?=[a-z]+ |[A-Z]))[ .!:—–-]*/;
const newSentence = /^(?:[A-Z][a-z]|[IA] |the |this |no |there |[^\p{ASCII}])/u;

/** Reads a verdict word at the start of the text, unless it is used as an ordinary word ("Pass the signal"). */
export function readWord(text: string, vocabulary: Vocabulary, support: Support): WordUse | undefined {
  const found = vocabulary.leadingWord(text);
  if (!found) return undefined;
  const { word, verdict, rest } = found;
  const use = {
    alone: /^[ .!。]*$/.test(rest),
    capitals: word === word.toUpperCase(),
    everyday: everydayWord.test(word),
  };
  if (use.alone) return { ...use, says: verdict };
  if (isChoice(rest, verdict, vocabulary) || /^\.\w/.test(rest)) return undefined;
  // "Fail (the function) is not defined" and "PASS (style), FAIL (security)"
  const afterAside = /^ \([^()]*\)(.+)/.exec(rest)?.[1];
  if (afterAside && (/^ (?:is|are|was) /.test(afterAside) || isChoice(afterAside, verdict, vocabulary)))
    return undefined;
  if (/^:? ?\(?\?/.test(rest)) return support === "key" ? { ...use, says: "hedged" } : undefined;

  const separator = delimiter.exec(rest)?.[0];
  const reason = rest.slice(separator?.length ?? 0).trimStart();
  // "FAIL: if the list is empty, it throws" gives a reason, and "PASS. If you like, …" a remark.
  const isRemark =
    verdict === "PASS" ? rest[0] === "." && /^(?:if|once) [^.]*, /i.test(reason) : /^ ?[:.—–-]/.test(rest);
  const isConditional = phrases.condition.test(reason) && !isRemark;
  const isSetApart =
    separator || (rest[0] === " " && (isConditional ? support === "key" : runsOn(word, reason, support)));
  const isLegend = phrases.legend.test(reason) && (verdict === "FAIL" || support !== "key");
  const isSmallTalk =
    use.everyday &&
    verdict === "PASS" &&
    (!use.capitals || word === "OK") &&
    support === "none" &&
    !phrases.approval.test(reason);
  if (!isSetApart || isLegend || isSmallTalk || phrases.toolOutput.test(reason)) return undefined;
  if ((use.everyday || (!use.capitals && support === "none")) && phrases.noReview.test(reason)) return undefined;
  if (support === "none" && phrases.errorMessage.test(text)) return undefined;
  if (!use.capitals && support === "none" && phrases.cannotJudge.test(reason)) return undefined;

  const isHedged = isConditional || phrases.doubt.test(reason) || (verdict === "PASS" && phrases.demand.test(reason));
  return { ...use, says: isHedged && verdict !== "UNCERTAIN" ? "hedged" : verdict };
}

/** Whether a reason follows the word with no punctuation between them. */
function runsOn(word: string, reason: string, support: Support): boolean {
  const [capitals, everyday] = [word === word.toUpperCase(), everydayWord.test(word)];
  if (/^w(?:ith|\/) (?:\w+ ){0,2}(?:nit|comment|note|suggestion)|^to merge\W*$/i.test(reason)) return true;
  // "Verdict: Failed with two issues" is a verdict, "Recommendation: fail with an error" is advice.
  if (phrases.joinedReason.test(reason))
    return capitals || (support === "key" && (/^[A-Z]/.test(word) || /^(?:because|since|due)/.test(reason)));
  if (!capitals) return support === "markup" && /^[A-Z][a-z]+ /.test(reason) && !reason.startsWith("Quoted");
  if (support === "none") return !everyday && (newSentence.test(reason) || phrases.finding.test(reason));
  return newSentence.test(reason) || (!everyday && !phrases.mention.test(reason));
}

/** "PASS or FAIL", "PASS/FAIL" and "PASS, FAIL or UNCERTAIN" offer a choice and make none. */
function isChoice(rest: string, verdict: Verdict, vocabulary: Vocabulary): boolean {
  const joint = /^(?: ?[/|,]+ ?(?:or )?| \(?(?:or|and|vs\.?) (?:maybe )?| ?(?:[-=]>|→|-) ?| )/i.exec(rest)?.[0];
  const other = joint && vocabulary.leadingWord(rest.slice(joint.length));
  if (!other || other.verdict === verdict) return false;
  return /^(?:$|[.,:?)/|]| [/|(]| or | and )/.test(other.rest) || /or|\//.test(joint);
}
