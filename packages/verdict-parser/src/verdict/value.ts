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
const CONNECTIVE = /^(?:because|since|due to|with|w|for|to (?:merge|proceed|ship)|as|after|despite|but|overall)\b/i;
const SENTENCE_START = /^(?:[A-Z][a-z]|[IA] |\d|[^ -~]|\S+:\d|(?:the|this|no|missing|high|critical|see) )/;
/** "Passed: 12" and "FAIL: TestLogin" come from a test runner. */
const TEST_OUTPUT =
  /^(?:\d+(?:[,;|]|$)|(?:Test[A-Z]|test_|\S+::)\S*(?: \(.*)?$|(?:true|false|none|no|\?)\W*$|\w+ ?= ?\w)/;

const DOUBT =
  "probably|maybe|perhaps|possibly|likely|leaning(?: towards?)?|(?:tentative|provisional|conditional|partial)(?:ly)?";
const BEFORE_WORD = new RegExp(`^(?:(?:still|an?|(not)|(${DOUBT})) )+`, "i");
const DOUBTED = new RegExp(
  String.raw`^(?:but )?(?:${DOUBT}|I (?:think|guess)|(?:I.m |or )?not(?: [a-z]+| possible .*)?|n/a|to be determined|(?:no\W+)?wait)(?=[).,?!]|$)`,
  "i",
);
const CONDITION =
  /\b(?:(?:but|and|only) )*(?:if(?! anything| you (?:want|like))|unless|assuming|except|provid(?:ed|ing)|pending|only for|(?:as|so) long as|once|depending|after (?:you|\w+ing))\b/i;
/** What makes an approval conditional wherever it stands in the first sentences, unless it is denied. */
const DEMAND =
  /(?<!\b(?:no|not|non|none|nothing|zero)\b[^.;]{0,40})\b(?:required|must(?: be)? (?:fix|address|resolve)|needs? to be|should \w+ before|a blocker|before (?:you )?merg|merge (?:only|after|once|when)|conditional|on (?:the )?condition|only if|subject to|contingent|with \w* ?(?:critical|major))/i;
/** "Approved with" sets a condition, unless what follows is known to ask for nothing. */
const WITH_WORK =
  /^w(?:ith|\/) (?!(?:\S+ )?(?:no|zero|optional|recommended|suggested|noted|documented|non)\b|minor(?: issue| concern|\W*$)|(?:\S+ ){0,3}?(?:(?:nit|comment|note|suggestion|observation|finding|recommendation|follow.?up|warning)s?|confidence|applied|fixed)\b)/i;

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
  const capitals = word === word.toUpperCase();
  const value = { says: verdict, word, reason, alone: !reason, capitals, everyday: EVERYDAY_WORD.test(word) };
  // "Ready to merge? No."
  const [, answer = ""] =
    (verdict === "PASS" && word.includes(" ") && /^[?:] (yes|no(?! \w)|with)\b/i.exec(rest)) || [];
  if (/no|with/i.test(answer)) return { ...value, says: /no/i.test(answer) ? "FAIL" : "hedged" };
  if (answer) return readValue(word + rest.slice(": yes".length), vocabulary, "key");
  if (doubt) return { ...value, says: "hedged" };

  const isDescribed = /^ \([^()]*\) (?:is|are|was) /.test(rest);
  // Programs write "Rejected: invalid API key".
  if (
    isDescribed ||
    TEST_OUTPUT.test(reason) ||
    (!afterKey && /^(?:[Pp]assed: |\w+(?:ed|ED): (?!the |an? ))[a-z\d]/.test(text))
  )
    return undefined;
  if (reason && !delimiter && !(rest.startsWith(" ") && runsOn(value, support))) return undefined;
  // "Not approved" describes a failure, while "not PASS" leaves two verdicts open.
  if (negation) return { ...value, says: verdict === "PASS" && /ed$|^ready/i.test(word) ? "FAIL" : "hedged" };
  return isHedged(verdict, reason, delimiter) ? { ...value, says: "hedged" } : value;
}

/** Whether what follows the word with no punctuation is its reason or its object. */
function runsOn({ says, word, reason, capitals, everyday }: Value, support: Support): boolean {
  if (support === "none" && !capitals) return reason.startsWith("with ");
  if (support === "verdict" && (says === "FAIL" ? capitals || !everyday : word.includes(" "))) return true;
  // "Ready for rework" approves nothing, so an everyday word must not be tied to a purpose.
  if (CONNECTIVE.test(reason) || (support !== "none" && reason.search(CONDITION) === 0))
    return !(everyday && /^for /i.test(reason));
  if (/^(?:approve|reject)/i.test(word) && support === "verdict") return true;
  return capitals && !everyday && SENTENCE_START.test(reason);
}

function isHedged(verdict: Verdict, reason: string, delimiter: string | undefined): boolean {
  const [first = "", second = ""] = reason.split(/\.\s/, 2);
  const qualifier = delimiter?.startsWith(".") ? "" : first;
  const conditionAt = qualifier.search(CONDITION);
  if (DOUBTED.test(reason) || (!delimiter && /^when /i.test(reason))) return true;
  // "FAIL: if the list is empty, it throws" gives a reason, and "FAIL if it throws" repeats an instruction.
  if (verdict !== "PASS") return conditionAt === 0 && !delimiter;
  // With no punctuation in between, a condition anywhere in the clause is the verdict's own.
  const clause = delimiter ? "" : qualifier.replace(/[;:(—–].*/, "");
  if (conditionAt === 0 || CONDITION.test(clause) || /\bafter (?!.*review)/i.test(clause)) return true;
  return DEMAND.test(`${first}. ${qualifier && second}`) || WITH_WORK.test(qualifier);
}

/** "PASS or FAIL", "PASS/FAIL" and "PASS (style), FAIL (security)" make no choice. */
function offersChoice(rest: string, verdict: Verdict, vocabulary: Vocabulary): boolean {
  const [joint] =
    /^(?: \([^()]*\)| for \w+)?(?: ?[/|,]+ ?(?:or )?| \(?(?:or|and|vs\.?) |(?: ?→ ?\w+)? ?(?:[-=]>|→|-) ?| )/i.exec(
      rest,
    ) ?? [];
  if (/^\|\w|^ [|/] [A-Z_]+ [|/]/.test(rest)) return true;
  const other = joint && vocabulary.leadingWord(rest.slice(joint.length));
  if (!other || other.verdict === verdict) return false;
  return /^(?:$|[.,:?)/|]| [/|(]| or | and | for )/.test(other.rest) || /or|\//.test(joint);
}
