import type { KeyKind, Vocabulary } from "../vocabulary.ts";
import { readValue, type Value } from "./value.ts";

/** `Verdict: PASS` has a key, `PASS` is a word, and "So, PASS" is a sentence. */
export type Statement = Value & { form: KeyKind | "word" | "sentence" };

/** A verdict and whatever qualifies it fit in this many characters. */
const REACH = 400;
const BREAK = /(?<![.!?;]|\be\.g|\bi\.e)[.!?;]+(?: |(?=[A-Z]{4}))|。| [—–|·→-] |—|, (?=(?:my )?verdict)/g;
const KEYED =
  /^((?:[^():=.,!?]|\([^()]*\)){1,90}?)(?: ?(?:[-=]>|[:=—–→|?]| -+) ?|( is:? |,? (?![A-Z ]+:)(?=[A-Z]{4}|passed\.$)))(.*)/;
const OPENER = /^(?:so|therefore|(?:overall|in \w+)(?=,)),? /i;
/** "With that fixed, it is APPROVED" is about another change. */
const SUPPOSITION = /^(?:if|assuming|provided|once|when|unless|with|fix|add)\b/i;
const SECOND_THOUGHT =
  /^(?:(?:hmm|no|ok|my|this|I),? )?(?:wait|oops|sorry,|actually|correction|edit|update|revised|however|must|changing|am downgrading|hold on|scratch|never mind|mistake|on (?:closer|second|re)|take that|take it|meant|missed|misread|was wrong)/i;

/** Every sentence of a plain line that states a verdict. */
export function readStatements(line: string, vocabulary: Vocabulary): Statement[] {
  const starts = [0, ...Array.from(line.matchAll(BREAK), ({ 0: end, index }) => index + end.length)];
  return starts.flatMap((start): Statement | [] => {
    const text = line.slice(start, start + REACH);
    if (line[start - 2] === "," && SUPPOSITION.test(line)) return [];
    const word = start === 0 && readValue(text, vocabulary, "none");
    if (word) return { ...word, form: /^[?:] (?:yes|no)\b/i.test(text.slice(word.word.length)) ? "verdict" : "word" };
    const keyed = readKeyed(text.replace(OPENER, ""), vocabulary);
    if (keyed)
      return start === 0 || keyed.form === "verdict" || (keyed.form === "everyday" && keyed.capitals) ? keyed : [];
    return (!/[—–|·→;?-]/.test(line.slice(start - 2, start)) && readSentence(text, vocabulary)) || [];
  });
}

/** Reads what stands after a key of this kind. Even an unknown word is a verdict in capitals, or after "verdict". */
export function readAfterKey(form: KeyKind, key: string, line: string, vocabulary: Vocabulary): Statement | undefined {
  const text = line.slice(0, REACH);
  const isExplicit = form === "verdict" && /verdict/i.test(key);
  const value = readValue(text, vocabulary, isExplicit ? "verdict" : "key");
  if (value) return { ...value, form };
  const keyed = readKeyed(text, vocabulary);
  if (keyed || form !== "verdict") return keyed;

  // Where a verdict is due, a sentence may state it: "Phase 2 is APPROVED" or "The work is approved."
  for (const sentence of text.split(/(?<=[.!]) /).filter((each) => !SUPPOSITION.test(each))) {
    const said = readValue(/(?: is| are| has|^We|^I) (.*)/.exec(sentence)?.[1] ?? "", vocabulary, "verdict");
    if (said && (said.capitals || (!said.everyday && (said.alone || /^(?:We|I) (?!.* but )/.test(sentence)))))
      return { ...said, form };
  }
  if (!(isExplicit ? text : /^[A-Z][A-Z _-]{3,}(?:$|[.,(—])/.test(text))) return undefined;
  const says = /^(?:\p{Lu}{2,}\b|[\p{L}_-]+(?: [\p{L}_-]+){0,2} ?(?:$|[.,:(—–]))/u.test(text) ? "unknown" : "prose";
  return { form, says, word: "", reason: text, alone: false, capitals: false, everyday: false };
}

function readKeyed(text: string, vocabulary: Vocabulary): Statement | undefined {
  const [, key = "", verb, rest = ""] = KEYED.exec(text) ?? [];
  const kind = vocabulary.keyKind(key);
  // "The status is OK" describes the code under review.
  return kind && (!verb || kind === "verdict") ? readAfterKey(kind, key, rest, vocabulary) : undefined;
}

function readSentence(text: string, vocabulary: Vocabulary): Statement | undefined {
  // A verdict word after second thoughts unsettles the reply, and is too loosely worded to settle it.
  const doubted = SECOND_THOUGHT.test(text) && /\b(?:[A-Z]{4,}|(?<=have to )\w+)/.exec(text)?.[0];
  const value = readValue(doubted || text.replace(OPENER, ""), vocabulary, "none");
  if (doubted) return value && { ...value, form: "sentence", says: "hedged" };
  return value?.capitals && value.alone && !value.everyday ? { ...value, form: "sentence" } : undefined;
}
