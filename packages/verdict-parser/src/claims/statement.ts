import { everydayKey, type Vocabulary } from "../vocabulary.ts";
import { readWord, type WordUse } from "./word.ts";

export interface Statement extends WordUse {
  /** `Verdict: PASS`, `Status: PASS`, `PASS`, or a sentence such as "This is a PASS". */
  form: "key" | "everyday-key" | "word" | "sentence";
}

// A verdict and whatever qualifies it fit in this many characters.
const reach = 400;
const boundary = /[.!?;]+ |。| [—–|→-] |—/g;
const keySeparator =
  /^(?: \([^()]{0,60}\)| (?:for|on|of) [^:]{1,60}(?=:))?(?: ?(?:[-=]>|[:=—–→|?-]{1,2}|,(?= [A-Z]{2})) ?| (?:is|remains)(?: still| therefore| now)?:? (?:an? )?| (?=[A-Z]{2}|(?:passed|failed)\W*$))/;
const notThisReview = /\b(?:previous|prior|earlier|last|old|before|example|expected|round 1)\b/i;
const adverb = /^(?:still |an? |clear |definite |hard |strong ){1,2}/i;
const hedgeBefore =
  /^(?:probably|maybe|perhaps|possibly|likely|tentative(?:ly)?|provisional(?:ly)?|conditional(?:ly)?|partial(?:ly)?|leaning(?: towards?)?|not)(?: an?)? /i;
const opener =
  /^(?:(?:so|ok|okay|no|wait|actually|therefore|thus|hence|overall|in short|in summary|in conclusion|on balance|on reflection|on second thoughts?|on a second look|correction|edit|update|sorry|make that|still)[,:]? ){0,3}/i;
const ownWords =
  /^(?:(?:this|it|that)(?: (?:change|patch|diff|one))?(?: is|['’]s| gets| should be)(?: still| therefore| actually| now)?(?: an?)?(?: clear)? |I(?:['’]d|['’]ll|['’]m| would| will| am| have to| must)? (?:say|vote|going with|go with|(?:mark|rate|call|give|giv|chang)(?:ing)? (?:this|it|my verdict)(?: change| patch| one)?(?: as| to)?)(?: an?)? |(?:marking|changing)(?: this| it| my verdict)? (?:as|to) )?/i;

/** Every sentence of a plain line that states a verdict. `marked` says that markup sets its first word apart. */
export function readStatements(line: string, vocabulary: Vocabulary, marked: boolean): Statement[] {
  const first = readStatement(line.slice(0, reach), vocabulary, marked);
  const statements = first ? [first] : [];
  let previous = 0;
  for (const match of line.matchAll(boundary)) {
    const start = match.index + match[0].length;
    const before = line.slice(previous, match.index);
    previous = start;
    const later = readStatement(line.slice(start, start + reach), vocabulary, false);
    if (!later || /\b(?:e\.g|i\.e|vs)$/.test(before)) continue;
    // After a dash, a lone word belongs to what came before it: "Style - PASS".
    const followsLabel = !/[.!?。]/.test(match[0]) && before.split(" ").length < 5;
    const isOwn =
      later.form === "word"
        ? later.capitals && !later.everyday && later.alone && !followsLabel && !match[0].includes("?")
        : later.form !== "everyday-key";
    if (isOwn && later.says !== "UNCERTAIN")
      statements.push(later.form === "word" ? { ...later, form: "sentence" } : later);
  }
  return statements;
}

/** Whether the line only announces a verdict, as `## Verdict` does. */
export function isLoneKey(line: string, vocabulary: Vocabulary): boolean {
  const rest = vocabulary.leadingKey(line.replace(/^here(?: is|['’]s) /i, ""))?.rest;
  return rest !== undefined && /^(?: \([^()]{0,60}\)| is)? ?:?$/.test(rest);
}

function readStatement(text: string, vocabulary: Vocabulary, marked: boolean): Statement | undefined {
  const use = readWord(text, vocabulary, marked);
  if (use) return { ...use, form: "word" };
  const keyed = readKeyed(text, vocabulary);
  if (keyed) return keyed;

  const opened = text.replace(opener, "");
  const reopened = opened === text ? undefined : readKeyed(opened, vocabulary);
  if (reopened) return reopened;
  const value = opened.replace(ownWords, "");
  const spoken = value === text ? undefined : readWord(value, vocabulary, false);
  return spoken?.capitals && !spoken.everyday ? { ...spoken, form: "sentence" } : undefined;
}

function readKeyed(text: string, vocabulary: Vocabulary): Statement | undefined {
  const found = vocabulary.leadingKey(text.replace(/^here(?: is|['’]s) /i, ""));
  const separator = found && keySeparator.exec(found.rest)?.[0];
  if (!found || !separator || notThisReview.test(separator)) return undefined;
  const value = found.rest.slice(separator.length);
  const use = readValue(value, vocabulary);
  if (!use) return readKeyed(value, vocabulary);
  const everyday = everydayKey.test(found.key);
  // "The status is OK" describes the code under review.
  if (everyday && /^ (?:is|remains|for|on|of)\b/.test(separator) && (use.everyday || !use.capitals)) return undefined;
  return { ...use, form: everyday ? "everyday-key" : "key" };
}

/** Reads what stands after a key. */
export function readValue(value: string, vocabulary: Vocabulary): WordUse | undefined {
  const text = value.slice(0, reach);
  const hedge = hedgeBefore.exec(text)?.[0];
  if (!hedge) return readWord(text, vocabulary, true) ?? readWord(text.replace(adverb, ""), vocabulary, true);
  const use = readWord(text.slice(hedge.length), vocabulary, true);
  return use && { ...use, says: "hedged" };
}
