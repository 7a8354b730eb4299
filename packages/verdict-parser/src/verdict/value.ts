import type { Verdict } from "../types.ts";
import { EVERYDAY_WORD, type Vocabulary } from "../vocabulary.ts";
import type { Claim } from "./claim.ts";

/** A verdict word, with what the words around it make of it. */
export interface Value {
  says: Claim["says"];
  word: string;
  /** What follows the word, and whether that is nothing. */
  reason: string;
  alone: boolean;
  capitals: boolean;
  everyday: boolean;
}

/** What stands before the text: nothing, any key, or the word "verdict" itself. */
type Support = "none" | "key" | "verdict";

const DELIMITER =
  /^(?: ?[.,;!—–…。、](?!\w)|[,;—–。、]| ?\((?!\w*\)[^:]|\))| ?:(?!:)| -|-[ -]| ?[-=]>| ?[→|·•+]| ?\/ ?(?=[a-z]+ |[A-Z]))[ .!:—–-]*/;
/** Words that tie a reason to the verdict with no punctuation. */
const CONNECTIVE =
  /^(?:because|since|due to|with|w|for|to (?:merge|proceed|ship)|as|after|is issued|despite|but|though|although|overall|from me)\b/i;
const SENTENCE_START = /^(?:[A-Z][a-z]|[IA] |\d|[^ -~]|\S+:\d|(?:the|this|no|missing|high|critical|see) )/;
/** "Passed: 12" and "FAIL: TestLogin" come from a test runner. */
const TEST_OUTPUT =
  /^(?:\d+(?:%|\/(?!10\b)\d+)?(?: tests?)?(?:[,;|)]| passed| failed|\.?$)|(?:Test[A-Z]|test_|\S+[._](?:test|spec)\.|\S+::)\S*(?: \(.*)?$|(?:true|false|none|no|\?)\W*$|(?:errors|failures)=|\w+ = )/;
/** "Failed: model not found" is a fragment, as programs write them. */
const ERROR_MESSAGE = /^\w+(?:ed|ED): (?!the |an? |this |it |there )[a-z][^.(]*$/;

const DOUBT =
  "probably|maybe|perhaps|possibly|likely|leaning(?: towards?)?|(?:tentative|provisional|conditional|partial)(?:ly)?";
const BEFORE_WORD = new RegExp(`^(?:(?:still|an?|clear|strong|hard|(not)|(${DOUBT})) )+`, "i");
const DOUBTED = new RegExp(
  String.raw`^(?:but )?(?:${DOUBT}|I (?:think|guess)|(?:I.m |or )?not(?: [a-z]+| possible .*)?|n/a|to be determined|(?:no\W+)?wait)(?=[).,?!]|$)`,
  "i",
);
const CONDITION =
  /^(?:(?:but|and|only) )*(?:if(?! anything| you (?:want|like))|unless|assuming|(?:provid(?:ed|ing)|pending)(?! \w+ (?:is|are) )|only for|(?:as|so) long as|once|depending|after (?:you|\w+ing))\b/i;
/** What makes an approval conditional wherever it stands in the first sentences, unless it is denied. */
const DEMAND =
  /(?<!\b(?:no|not|non|none|nothing|zero)\b[^.;]{0,40})\b(?:required|must be (?:fixed|addressed|resolved)|must fix|needs? to be fixed|a blocker|before (?:you )?merg|merge (?:only )?(?:after|once|when)|conditional(?:ly| (?:up)?on)|on (?:the )?condition|subject to|contingent)/i;
/** "Approved with changes" asks for work, unlike "with comments" or "with fixes applied". */
const WITH_WORK =
  /^w(?:ith|\/) (?!no |(?:\w+ )?(?:optional|recommended|suggested|non))(?:\S+ ){0,3}?(?:change|fix|correction|revision|modification|amendment|edit|condition|reservation|blocker)(?:e?s)?\b(?!.*\b(?:applied|fixed)\b)/i;

/** Reads a verdict word at the start of a text, unless it is an ordinary word there, as in "Pass the signal". */
export function readValue(text: string, vocabulary: Vocabulary, support: Support): Value | undefined {
  const afterKey = support !== "none";
  const [before = "", negation, doubt] = (afterKey && !vocabulary.leadingWord(text) && BEFORE_WORD.exec(text)) || [];
  const found = vocabulary.leadingWord(text.slice(before.length));
  if (!found || offersChoice(found.rest, found.verdict, vocabulary)) return undefined;
  const { word, verdict } = found;
  const rest = found.rest.replace(/^[_-]with[\w-]+/i, (joined) => joined.replace(/[_-]/g, " "));
  const delimiter = DELIMITER.exec(rest)?.[0];
  const reason = rest.slice(delimiter?.length).trim();
  const value = {
    word,
    reason,
    alone: !reason,
    capitals: word === word.toUpperCase(),
    everyday: EVERYDAY_WORD.test(word),
  };
  // "Ready to merge? No."
  const [, answer = ""] =
    (verdict === "PASS" && word.includes(" ") && /^[?:] (yes|no(?! \w)|with)\b/i.exec(rest)) || [];
  if (/no|with/i.test(answer)) return { ...value, says: /no/i.test(answer) ? "FAIL" : "hedged" };
  if (answer) return readValue(word + rest.slice(": yes".length), vocabulary, "key");
  if (doubt || (afterKey && reason.startsWith("?"))) return { ...value, says: "hedged" };

  const isDescribed = /^ \([^()]*\) (?:is|are|was) /.test(rest);
  if (isDescribed || TEST_OUTPUT.test(reason) || (!afterKey && ERROR_MESSAGE.test(text))) return undefined;
  if (reason && !delimiter && !(rest.startsWith(" ") && runsOn(value, support))) return undefined;
  // "Not approved" describes a failure, while "not PASS" leaves two verdicts open.
  if (negation) return { ...value, says: verdict === "PASS" && /ed$|^ready/i.test(word) ? "FAIL" : "hedged" };
  return { ...value, says: verdict !== "UNCERTAIN" && isHedged(verdict, reason, delimiter) ? "hedged" : verdict };
}

/** Whether what follows the word with no punctuation is its reason or its object. */
function runsOn({ word, reason, capitals, everyday }: Omit<Value, "says">, support: Support): boolean {
  if (support === "none" && !capitals) return reason.startsWith("with ");
  // "Ready for rework" approves nothing, so an everyday word must not be tied to a purpose.
  if (CONNECTIVE.test(reason)) return !(everyday && /^for /i.test(reason));
  if (support !== "none" && CONDITION.test(reason)) return true;
  if (/^(?:approve|reject)/i.test(word) && (support === "verdict" || (support === "key" && capitals))) return true;
  return capitals && (support !== "none" || !everyday) && SENTENCE_START.test(reason);
}

function isHedged(verdict: Verdict, reason: string, delimiter: string | undefined): boolean {
  const [first = "", second = ""] = reason.split(/\.\s/, 2);
  const qualifier = delimiter?.startsWith(".") ? "" : first;
  if (DOUBTED.test(reason)) return true;
  // "FAIL: if the list is empty, it throws" gives a reason, and "FAIL: if there are issues" repeats an instruction.
  if (verdict === "FAIL")
    return CONDITION.test(qualifier) && (!delimiter || /\b(?:issue|problem|bug|not\W*$)/.test(qualifier));
  const isDemanded = DEMAND.test(`${first}. ${qualifier && second}`);
  return (
    isDemanded || CONDITION.test(qualifier) || WITH_WORK.test(qualifier) || (!delimiter && /^after /i.test(reason))
  );
}

/** "PASS or FAIL", "PASS/FAIL" and "PASS (style), FAIL (security)" make no choice. */
function offersChoice(rest: string, verdict: Verdict, vocabulary: Vocabulary): boolean {
  const [joint] =
    /^(?: \([^()]*\)| for \w+)?(?: ?[/|,]+ ?(?:or )?| \(?(?:or|and|vs\.?) (?:maybe )?|(?: ?(?:[-=]>|→) ?\w+){0,3} ?(?:[-=]>|→|-) ?| )/i.exec(
      rest,
    ) ?? [];
  const other = joint && vocabulary.leadingWord(rest.slice(joint.length));
  if (!other || other.verdict === verdict) return false;
  return /^(?:$|[.,:?)/|]| [/|(]| or | and | for )/.test(other.rest) || /or|\//.test(joint);
}
