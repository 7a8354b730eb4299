import { posix } from "node:path";
import type { Match } from "./repository.ts";
import { definedBy, isComment, isProse, namesIn } from "./syntax.ts";
import { fragmentsIn, type Terms } from "./terms.ts";

export interface Reference extends Match {
  score: number;
  /** The name that counts most on this line. */
  term: string;
  /** The line starts the definition of something that the diff newly calls. */
  defines: boolean;
}

// The numbers in this file and in terms.ts were tuned with bench/references.ts.
const WEIGHT = { definition: 4, fragment: 1.5 };
const FACTOR = { comment: 0.3, prose: 0.25, otherLanguage: 0.5, sameFolder: 2, sameName: 2, changedFile: 0.4 };
/** A term's weight is divided by this power of the number of lines that have it. */
const RARITY = 0.35;
/** What each better line takes from a line's score, if it is in the same file, has the same name, or both. */
const REPEAT = { file: 0.03, term: 0.02, both: 0.2 };
/** Only the lines that are best by their names are compared with the removed code, which takes longer. */
const MAX_COMPARED = 1000;

/** Orders the lines by how likely it is that the change concerns them. */
export function rank(matches: Match[], { names, fragments, called }: Terms, changed: string[]): Reference[] {
  const nearnessOf = nearnessTo(changed);
  const nearness = new Map([...new Set(matches.map(({ name }) => name))].map((name) => [name, nearnessOf(name)]));

  function addScores(references: Reference[], termsIn: (text: string) => string[]): Reference[] {
    const found = references.map(({ text }) => [...new Set(termsIn(text))]);
    const counts = new Map<string, number>();
    for (const term of found.flat()) counts.set(term, (counts.get(term) ?? 0) + 1);
    for (const [index, reference] of references.entries()) {
      const { name, text } = reference;
      const factor = (nearness.get(name) ?? 1) * (isComment(text) ? FACTOR.comment : 1);
      let best = 0;
      for (const term of found[index] ?? []) {
        const defines = called.has(term) && !text.includes(`.${term}`) && definedBy(text) === term;
        const weight =
          (defines ? WEIGHT.definition : (names.get(term) ?? WEIGHT.fragment)) / (counts.get(term) ?? 1) ** RARITY;
        reference.score += weight * factor;
        if (weight > best && names.has(term)) [best, reference.term, reference.defines] = [weight, term, defines];
      }
    }
    return references.filter(({ term }) => term).sort(byScore);
  }
  const unscored = matches.map(({ name, line, text }) => ({ name, line, text, score: 0, term: "", defines: false }));
  const byName = addScores(unscored, (text) => namesIn(text).filter((name) => names.has(name)));
  const scored = addScores(byName.slice(0, MAX_COMPARED), (text) =>
    fragmentsIn(text).filter((run) => fragments.has(run)),
  );

  const seen = new Map<string, number>();
  const repeats = (key: string) => seen.set(key, (seen.get(key) ?? -1) + 1).get(key) ?? 0;
  for (const reference of scored) {
    const { name, term } = reference;
    reference.score /=
      1 + REPEAT.file * repeats(`/${name}`) + REPEAT.term * repeats(term) + REPEAT.both * repeats(`${term}/${name}`);
  }
  return scored.sort(byScore);
}

const byScore = (a: Reference, b: Reference): number => b.score - a.score;

/** Code is most often tied to code in the same language, in the same folder or of the same name, such as its test. */
function nearnessTo(changed: string[]): (name: string) => number {
  const stemOf = (name: string) =>
    posix
      .parse(name)
      .name.toLowerCase()
      .replace(/[._-]?(?:tests?|spec)[._-]?/, "");
  const code = changed.filter((name) => !isProse(name));
  const shares = (partOf: (name: string) => string) => {
    const parts = new Set(code.map(partOf));
    return (name: string) => parts.has(partOf(name));
  };
  const [isChanged, inFolder, inLanguage, isNamesake] = [
    shares(String),
    shares(posix.dirname),
    shares(posix.extname),
    shares(stemOf),
  ];
  return (name) =>
    (isProse(name) ? FACTOR.prose : inLanguage(name) ? 1 : FACTOR.otherLanguage) *
    (inFolder(name) ? FACTOR.sameFolder : 1) *
    (isChanged(name) ? FACTOR.changedFile : isNamesake(name) ? FACTOR.sameName : 1);
}
