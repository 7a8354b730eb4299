import { label } from "./read/plain.ts";
import type { Verdict, Words } from "./types.ts";

const list = (words: string): readonly string[] => Object.freeze(words.split(/,\s*/));

const REWORK = list("changes, fix, fixes, revision, revisions, rework, work, attention, improvement, improvements");
const ASKS_FOR_REWORK = REWORK.flatMap((noun) =>
  list(`needs ${noun}, requires ${noun}, request ${noun}, requesting ${noun},
    ${noun} needed, ${noun} required, ${noun} requested`),
);

const NEXT_STEPS = list(
  "merge, ship, proceed, deploy, implement, deployment, implementation, production, release, phase",
);
const READY = NEXT_STEPS.flatMap((step) => [`ready to ${step}`, `ready for ${step}`]);

export const defaultWords: Words = Object.freeze({
  pass: list(`pass, passed, passes, lgtm, approve, approved, accept, accepted, ok, okay, go, clean, ship, ship it,
    ready, ${READY.join()}, safe to merge, good to merge, all good, victory confirmed, patch is correct`),
  fail: list(`fail, failed, fails, reject, rejected, block, blocked, no go, revise, rework, fix first, do not merge,
    do not ship, victory rejected, integrity violation, patch is incorrect, ${ASKS_FOR_REWORK.join()}`),
  uncertain: list("uncertain, unsure, unclear, unknown, inconclusive, undetermined, undecided, cannot determine"),
  keys: list(`verdict, verdicts, decision, conclusion, judgment, judgement, assessment, recommendation, overall, review,
    overall correctness, result, status, outcome, answer, summary, rating, gate, tl;dr, pass or fail, pass/fail,
    结论, 判定, veredicto, verdetto, urteil, вердикт`),
});

/** Words and keys that tools and small talk use as well, so they need more support before they count. */
export const EVERYDAY_WORD =
  /^(?:ok|okay|all good|go|clean|ship|ready|block|blocked|accept|accepted|passes|fails|failed|revise|rework|unknown|unclear)$/i;
const EVERYDAY_KEY = /^(?:result|status|outcome|answer|summary|rating|gate)$/;

/** What may stand before any key without narrowing it to a part of the review. */
const GENERAL =
  /^(?:my|our|the|a|final|overall|executive|code|review(?:er)?|s|new|current|updated|revised|corrected|gate|merge|approval|audit|verification|validation|qa|pr|patch|codex|here|is|\d+)$/;
const ASPECT = /\b(?:security|correctness|performance|style|design|architecture|quality|safety|tests?|lint|build|ci)\b/;
export const EARLIER = /\b(?:previous|prior|earlier|original|initial|historical|last|old|before|example|expected)\b/i;
const MAX_QUALIFIERS = 3;

/** `verdict` announces the verdict, `everyday` may announce anything, and `part` is that of one aspect or check. */
export type KeyKind = "verdict" | "everyday" | "part";

export type Vocabulary = ReturnType<typeof vocabularyOf>;

export function vocabularyOf(words: Partial<Words>) {
  const verdicts = new Map<string, Verdict>();
  for (const name of ["pass", "fail", "uncertain"] as const) {
    const verdict = name.toUpperCase() as Verdict;
    for (const word of checked(words, name)) {
      const other = verdicts.get(word) ?? verdict;
      if (other !== verdict) throw new TypeError(`"${word}" cannot mean both ${other} and ${verdict}.`);
      verdicts.set(word, verdict);
    }
  }
  const wordPattern = new RegExp(`^${anyOf([...verdicts.keys()])}(?![a-z\\d])`, "i");
  const keyPattern = new RegExp(
    `^(?:(.*?) )??(${anyOf(checked(words, "keys").map(label))})(?: (?:for|on|of|at|round) .*| \\d+| complete| pass fail)?$`,
  );
  return {
    leadingWord(text: string) {
      const word = wordPattern.exec(text)?.[0];
      const verdict = word && verdicts.get(canonical(word));
      return verdict ? { word, verdict, rest: text.slice(word.length) } : undefined;
    },
    /** What a label such as "Final verdict", "qaVerdict" or "Verdict on the patch" announces, if anything. */
    keyKind(name: string): KeyKind | undefined {
      if (name.length > 100 || EARLIER.test(label(name))) return undefined;
      const [, before, key] = keyPattern.exec(label(name.replace(/\([^()]*\)/g, ""))) ?? [];
      if (!key) return undefined;
      const narrowing = before?.split(" ").filter((word) => !GENERAL.test(word)) ?? [];
      if (narrowing.length > MAX_QUALIFIERS) return undefined;
      // Anyone's or any round's "verdict" is one, while "Security verdict" is about a part and "Test result" about a check.
      if (narrowing.length > 0 && EVERYDAY_KEY.test(key)) return undefined;
      if (ASPECT.test(label(name).replace(key, ""))) return "part";
      if (narrowing.length > 0) return key === "verdict" ? "verdict" : "part";
      return EVERYDAY_KEY.test(key) && !/final|overall/.test(before ?? "") ? "everyday" : "verdict";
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
  return `(?:${patterns.join("|") || "(?!)"})`;
}
