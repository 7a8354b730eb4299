import type { Verdict, Words } from "./types.ts";

const list = (words: string): readonly string[] => Object.freeze(words.split(/,\s*/));

export const defaultWords: Words = Object.freeze({
  pass: list(`pass, passed, passes, lgtm, approve, approved, accept, accepted, ok, okay, ship it, patch is correct`),
  fail: list(`fail, failed, fails, reject, rejected, block, blocked, request changes, requesting changes,
    changes requested, changes required, needs changes, needs work, needs attention, do not merge, patch is incorrect`),
  uncertain: list(`uncertain, unsure, unclear, unknown, inconclusive, undetermined, undecided, cannot determine`),
  keys: list(`verdict, decision, conclusion, judgment, judgement, assessment, recommendation, overall, review,
    overall correctness, result, status, outcome, answer, summary, rating, grade, evaluation, gate, tl;dr,
    结论, 判定, veredicto, verdetto, urteil, вердикт`),
});

/** Words and keys that tools and small talk use as well, so they need more support before they count. */
export const everydayWord = /^(?:ok|okay|block|blocked|accept|accepted|passes|fails|failed|unknown|unclear)$/i;
export const everydayKey = /^(?:result|status|outcome|answer|summary|rating|grade|evaluation|gate)$/i;

export interface Vocabulary {
  /** The verdict word that the text starts with. */
  leadingWord(text: string): { word: string; verdict: Verdict; rest: string } | undefined;
  /** The key that the text starts with, together with qualifiers such as "my final". */
  leadingKey(text: string): { key: string; rest: string } | undefined;
}

const qualifiers =
  "(?:(?:my|our|the|final|overall|code|review|reviewer|reviewer['’]s|new|current|updated|revised|corrected|gate|merge|pr|patch|codex)[ _-]?){0,3}?";

let standard: Vocabulary | undefined;

export function vocabularyOf(words?: Partial<Words>): Vocabulary {
  if (words) return compile(words);
  standard ??= compile({});
  return standard;
}

function compile(words: Partial<Words>): Vocabulary {
  const verdicts = new Map<string, Verdict>();
  const lists = { pass: "PASS", fail: "FAIL", uncertain: "UNCERTAIN" } as const;
  for (const name of ["pass", "fail", "uncertain"] as const) {
    for (const word of checked(words, name)) {
      if ((verdicts.get(word) ?? lists[name]) !== lists[name]) {
        throw new TypeError(`"${word}" cannot mean both ${verdicts.get(word)} and ${lists[name]}.`);
      }
      verdicts.set(word, lists[name]);
    }
  }
  const wordPattern = new RegExp(`^${anyOf([...verdicts.keys()])}`, "i");
  const keyPattern = new RegExp(
    `^${qualifiers}(${anyOf(checked(words, "keys"))})(?![ _-]?(?:verdict|result|status|decision|outcome|assessment|summary|conclusion|recommendation))`,
    "i",
  );
  return {
    leadingWord(text) {
      const word = wordPattern.exec(text)?.[0];
      const verdict = word && verdicts.get(canonical(word));
      return verdict ? { word, verdict, rest: text.slice(word.length) } : undefined;
    },
    leadingKey(text) {
      const match = keyPattern.exec(text);
      if (!match) return undefined;
      // "Review result" and "Final status" are as plain as "Verdict", so their qualifier stays in the key.
      return { key: match[0].replace(/^the /i, ""), rest: text.slice(match[0].length) };
    },
  };
}

function checked(words: Partial<Words>, name: keyof Words): string[] {
  const given = words[name] ?? defaultWords[name];
  if (!Array.isArray(given) || given.some((word) => typeof word !== "string" || !canonical(word))) {
    throw new TypeError(`words.${name} must be a list of non-empty strings.`);
  }
  return given.map(canonical);
}

const canonical = (word: string): string =>
  word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();

function anyOf(words: string[]): string {
  const patterns = words
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll(" ", "[ _-]"));
  return `(?:${patterns.join("|") || "(?!)"})(?![a-z\\d])`;
}
