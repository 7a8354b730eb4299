import type { KeyKind, Vocabulary } from "../vocabulary.ts";
import { readValue, type Value } from "./value.ts";

/** `Verdict: PASS` has a key, `PASS` is a word, and "This is a PASS" is a sentence. */
export type Statement = Value & { form: KeyKind | "word" | "sentence" };

/** A verdict and whatever qualifies it fit in this many characters. */
const REACH = 400;
const BREAK = /(?<![.!?;]|\be\.g|\bi\.e)[.!?;]+(?: |(?=[A-Z]{4}))|。| [—–|·→-] |—|, (?=(?:my )?verdict|so\b|this is)/g;
const KEYED =
  /^((?:[^():=.,!?]|\([^()]*\)){1,90}?)(?: ?(?:[-=]>|[:=—–→|?]| -+) ?|( is:? | of |,? (?=[A-Z]{4}|passed\.$)))(.*)/;
const OPENER = /^(?:so|therefore|overall|in (?:\w+ ){0,1}\w+(?=,))[,:]? /i;
const OWN_SENTENCE =
  /^(?:(?:this|it|that)(?: \w+)?(?: is|['’]s)|I\S*(?: would)? (?:say|vote|\w+ (?:this|it)(?: as)?))(?: an?)? /i;
/** "With that fixed, this is a PASS" is about another change. */
const SUPPOSITION = /^(?:if|assuming|provided|once|when|unless|with|fix|add)\b/i;
const SECOND_THOUGHT =
  /^(?:(?:hmm|no|ok|my|this|I),? )?(?:wait|oops|sorry,|actually|correction|edit|update|revised|however|must|changing|am downgrading|hold on|scratch|never mind|mistake|on (?:closer|second|re)|take that|take it|meant|missed|misread|was wrong)/i;

/** Every sentence of a plain line that states a verdict. */
export function readStatements(line: string, vocabulary: Vocabulary): Statement[] {
  const starts = [0, ...Array.from(line.matchAll(BREAK), ({ 0: end, index }) => index + end.length)];
  return starts.flatMap((start, index): Statement | [] => {
    const [before, text] = [line.slice(starts[index - 1] ?? 0, start), line.slice(start, start + REACH)];
    if (before.endsWith(", ") && SUPPOSITION.test(before)) return [];
    const word = start === 0 && readValue(text, vocabulary, "none");
    if (word) return { ...word, form: /^[?:] (?:yes|no)\b/i.test(text.slice(word.word.length)) ? "verdict" : "word" };
    const keyed = readKeyed(text, vocabulary) ?? readKeyed(text.replace(OPENER, ""), vocabulary);
    if (keyed)
      return start === 0 || keyed.form === "verdict" || (keyed.form === "everyday" && keyed.capitals) ? keyed : [];
    return readSentence(text, vocabulary, /[.!。] ?$/.test(before)) ?? [];
  });
}

/** Reads what stands after a key of this kind. After the word "verdict", even an unknown word is one. */
export function readAfterKey(form: KeyKind, key: string, line: string, vocabulary: Vocabulary): Statement | undefined {
  const text = line.slice(0, REACH);
  const isExplicit = form === "verdict" && /verdict/i.test(key);
  const value = readValue(text, vocabulary, isExplicit ? "verdict" : "key");
  if (value) return { ...value, form };
  const keyed = readKeyed(text, vocabulary);
  if (keyed || form !== "verdict") return keyed;

  // Where a verdict is due, a sentence may state it: "Phase 2 is APPROVED" or "The work is approved."
  for (const sentence of text.split(/(?<=[.!]) /).filter((each) => !SUPPOSITION.test(each))) {
    const said = readValue(/ (?:is|are) (.*)/.exec(sentence)?.[1] ?? "", vocabulary, "key");
    if (said && (said.capitals || (said.alone && !said.everyday && said.word.endsWith("ed")))) return { ...said, form };
  }
  if (!isExplicit || !text || vocabulary.leadingWord(text)) return undefined;
  const says = /^(?:\p{Lu}{2,}\b|[\p{L}_-]+(?: [\p{L}_-]+){0,2} ?(?:$|[.,:(—–]))/u.test(text) ? "unknown" : "prose";
  return { form, says, word: "", reason: text, alone: false, capitals: false, everyday: false };
}

function readKeyed(text: string, vocabulary: Vocabulary): Statement | undefined {
  const [, key = "", verb, rest = ""] = KEYED.exec(text) ?? [];
  const kind = vocabulary.keyKind(key);
  // "The status is OK" describes the code under review.
  const statement = kind && (!verb || kind === "verdict") ? readAfterKey(kind, key, rest, vocabulary) : undefined;
  if (!verb || statement?.word) return statement;
  // The verb may have been part of the key, as in "Review of the patch: PASS".
  const [, longKey = "", value = ""] = /^([^:.]{1,90}): (.*)/.exec(text) ?? [];
  const longKind = vocabulary.keyKind(longKey);
  return longKind && readAfterKey(longKind, longKey, value, vocabulary);
}

function readSentence(text: string, vocabulary: Vocabulary, followsSentence: boolean): Statement | undefined {
  // A verdict word after second thoughts unsettles the reply, and is too loosely worded to settle it.
  const doubted = SECOND_THOUGHT.test(text) && /\b(?:[A-Z]{4,}|(?<=have to )\w+)/.exec(text)?.[0];
  const rest = doubted || text.replace(OPENER, "").replace(OWN_SENTENCE, "");
  const value = readValue(rest, vocabulary, "none");
  if (doubted) return value && { ...value, form: "sentence", says: "hedged" };
  const isStated = value?.capitals && !value.everyday && (rest !== text || (followsSentence && value.alone));
  return isStated ? { ...value, form: "sentence" } : undefined;
}
