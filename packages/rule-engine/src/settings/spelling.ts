import { type Problem, quote } from "./problem.ts";

/** The known word that this one is, letter case and stray spaces aside. */
export function spellingOf(word: string, known: readonly string[]): string | undefined {
  if (known.includes(word)) return word;
  const plain = word.trim().toLowerCase();
  return known.find((candidate) => candidate.toLowerCase() === plain);
}

/** The remedy for a word that is not one of the known ones. */
export function respell(word: string, known: readonly string[]): Pick<Problem, "remedy" | "suggestion"> {
  const suggestion = nearest(word.toLowerCase(), known);
  if (suggestion) return { remedy: `Did you mean ${quote(suggestion)}?`, suggestion };
  return { remedy: `Use one of ${known.join(", ")}.` };
}

/** What other tools call the same things. */
const SYNONYMS = new Map(
  Object.entries({
    reject: "deny block forbid",
    ask: "confirm prompt",
    proceed: "allow warn",
    bash: "shell run command",
    pattern: "regex match",
    path: "file glob",
    unless: "except exclude",
    message: "reason",
    on: "event",
    when: "if",
    requires: "require needs",
    parameters: "params input",
    cwd: "folder dir",
  }).flatMap(([ours, theirs]) => theirs.split(" ").map((word) => [word, ours] as const)),
);

function nearest(word: string, known: readonly string[]): string | undefined {
  let best = known.find((candidate) => candidate === SYNONYMS.get(word) || candidate.endsWith(`/${word}`));
  let limit = best || word.length > 64 ? 0 : Math.max(2, word.length / 3) + 0.1;
  for (const candidate of known) {
    if (Math.abs(word.length - candidate.length) >= limit) continue;
    const edits = distance(word, candidate.toLowerCase());
    if (edits < limit && edits < word.length) [best, limit] = [candidate, edits];
  }
  return best;
}

function distance(from: string, to: string): number {
  const row: number[] = [];
  for (let column = 0; column <= to.length; column++) row.push(column);
  for (let line = 1; line <= from.length; line++) {
    let [diagonal, left] = [line - 1, line];
    for (let column = 1; column <= to.length; column++) {
      const above = row[column] ?? 0;
      left = Math.min(above + 1, left + 1, diagonal + Number(from[line - 1] !== to[column - 1]));
      row[column] = left;
      diagonal = above;
    }
  }
  return row[to.length] ?? 0;
}
