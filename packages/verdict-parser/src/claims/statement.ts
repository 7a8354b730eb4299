import { everydayKey, type Vocabulary } from "../vocabulary.ts";
import * as phrases from "./phrases.ts";
import { readWord, type Support, type WordUse } from "./word.ts";

export interface Statement extends WordUse {
  /** `Verdict: PASS`, `Status: PASS`, `Security review: PASS`, `PASS`, or a sentence such as "This is a PASS". */
  form: "key" | "everyday-key" | "aspect" | "word" | "sentence";
}

// A verdict and whatever qualifies it fit in this many characters.
const reach = 400;
const boundary =
  /(?<![.!?;])[.!?;]+ |。| [—–|→-] |—|,(?: so| and)? (?=(?:(?:my|the) )?verdict|(?:this|it) is an? [A-Z]{2})|, (?:so|hence):? /g;
const keyAside = String.raw`(?: \([^()]{0,60}\)| completed?| (?:for|on|of) [^:]{1,60}(?=:))?`;
const keySign = ` ?(?:[-=]>|[:=—–→|?-]{1,2}|,(?= [A-Z]{2})) ?| (?:is|remains)(?: still| therefore| now)?:? (?:an? )?`;
const keySeparator = new RegExp(String.raw`^${keyAside}(?:${keySign}| (?=[A-Z]{2}|passed\W*$))`);
const anotherReview = /\b(?:previous|prior|earlier|last|old|before|example|expected)\b/i;
const hereIs = /^here(?: is|['’]s) /i;
const answeredChoice = /^(?:[\w ]{1,40} (?=.{9,14}[:?] \w+\.?$))?\(?pass ?(?:\/|or) ?fail(?:\):?| ?[:?]) /i;

/** Every sentence of a plain line that states a verdict. */
export function readStatements(line: string, vocabulary: Vocabulary, support: Support): Statement[] {
  const first = readStatement(line.slice(0, reach), vocabulary, support);
  const statements = first ? [first] : [];
  let previous = 0;
  for (const { 0: separator, index } of line.matchAll(boundary)) {
    const before = line.slice(previous, index);
    previous = index + separator.length;
    const later = readStatement(line.slice(previous, previous + reach), vocabulary, "none");
    if (!later || later.says === "UNCERTAIN") continue;
    if (later.form === "everyday-key" && !/\breview/i.test(before)) continue;
    if (/\b(?:e\.g|i\.e|vs)$/.test(before) || (separator[0] === "," && phrases.supposition.test(before))) continue;
    if (later.form !== "word") statements.push(later);
    else if (endsThought(later, before, separator)) statements.push({ ...later, form: "sentence" });
  }
  return statements;
}

/** Whether the line only announces a verdict, as `## Verdict` does. */
export function isLoneKey(line: string, vocabulary: Vocabulary): boolean {
  const rest = vocabulary.leadingKey(line.replace(hereIs, ""))?.rest;
  return rest !== undefined && /^(?: \([^()]{0,60}\)| is)? ?:?$/.test(rest);
}

/** Reads what stands after a key. */
export function readValue(value: string, vocabulary: Vocabulary): WordUse | undefined {
  const text = value.slice(0, reach);
  const unhedged = text.replace(phrases.hedge, "");
  const use =
    readWord(unhedged, vocabulary, "key") ?? readWord(unhedged.replace(phrases.emphasis, ""), vocabulary, "key");
  return use && unhedged !== text ? { ...use, says: "hedged" } : use;
}

function readStatement(text: string, vocabulary: Vocabulary, support: Support): Statement | undefined {
  const use = readWord(text.replace(answeredChoice, ""), vocabulary, support);
  if (use) return { ...use, form: "word" };
  const opened = text.replace(phrases.opener, "");
  const keyed = readKeyed(text, vocabulary) ?? readKeyed(opened, vocabulary);
  if (keyed) return keyed;
  const partial = readKeyed(text.replace(phrases.aspect, ""), vocabulary);
  if (partial) return { ...partial, form: "aspect" };
  const value = opened.replace(phrases.ownWords, "");
  const spoken = value === text ? undefined : readWord(value, vocabulary, "none");
  if (spoken?.capitals && !spoken.everyday) return { ...spoken, form: "sentence" };
  return phrases.secondThought.test(text) ? readSecondThought(text, vocabulary) : undefined;
}

/** A verdict word after "Wait, …" unsettles the reply, and is too loosely worded to settle it. */
function readSecondThought(text: string, vocabulary: Vocabulary): Statement | undefined {
  for (const { index } of text.matchAll(/ (?=[A-Z]{2})|(?<=I (?:have to|must)) /g)) {
    const use = readWord(text.slice(index + 1).replace(/ this\W*$/, ""), vocabulary, "none");
    if (use && !use.everyday) return { ...use, says: "hedged", form: "sentence" };
  }
  return undefined;
}

function readKeyed(text: string, vocabulary: Vocabulary): Statement | undefined {
  const found = vocabulary.leadingKey(text.replace(hereIs, ""));
  const separator = found && keySeparator.exec(found.rest)?.[0];
  if (!found || !separator || anotherReview.test(separator)) return undefined;
  const value = found.rest.slice(separator.length);
  const use = readValue(value, vocabulary);
  if (!use) return readKeyed(value, vocabulary);
  if (!everydayKey.test(found.key)) return { ...use, form: "key" };
  // "The status is OK" describes the code under review.
  const isDescription = /^ (?:is|remains|for|on|of)\b/.test(separator) && (use.everyday || !use.capitals || !use.alone);
  return isDescription ? undefined : { ...use, form: "everyday-key" };
}

/** "No issues. PASS" ends on a verdict; in "Style - PASS" and "Tests? PASS" the word belongs to its label. */
function endsThought({ alone, capitals, everyday }: Statement, before: string, separator: string): boolean {
  const followsLabel = !/[.!。,]/.test(separator) && before.split(" ").length < 5;
  return alone && capitals && !everyday && !followsLabel && !separator.includes("?");
}
