import { posix } from "node:path";
import type { NumberedDiff } from "./diff.ts";
import { definedBy, isComment, isProse, MAX_CODE_LINE, namesIn, RESERVED } from "./syntax.ts";

/** What to look for outside a diff. */
export interface Terms {
  /** The weight of each name. */
  names: Map<string, number>;
  /** Runs of code that the diff took out. A line that still has one may need the same change. */
  fragments: Set<string>;
  /** The names that the diff calls for the first time. */
  called: Set<string>;
}

const MAX_NAMES = 200;
const TOKEN = /[\p{L}\p{N}_]+|\S/gu;
const FRAGMENT_TOKENS = 3;

export function termsOf(diffs: NumberedDiff[]): Terms {
  const hunks = diffs.flatMap(({ name, hunks }) => (isProse(name) ? [] : hunks));
  const lines = hunks.flatMap((hunk) => hunk.lines).filter(({ text }) => text.length <= MAX_CODE_LINE);
  const code = (wanted: string) => lines.flatMap(({ sign, text }) => (sign === wanted && !isComment(text) ? text : []));
  const [removed, added] = [code("-"), code("+")];
  const [before, after] = [new Set(removed.flatMap(namesIn)), new Set(added.flatMap(namesIn))];
  const goneFiles = diffs.flatMap(({ name, renamedFrom, status }) => renamedFrom ?? (status === "deleted" ? name : []));
  const definedIn = (texts: string[]) => texts.flatMap((text) => namesIn(definedBy(text) ?? ""));

  // A name has the weight of the first of these lists that it is in.
  const byRole: [weight: number, names: string[]][] = [
    [4, [...definedIn(removed), ...goneFiles.flatMap((name) => namesIn(posix.parse(name).name))]],
    [4, [...before].filter((name) => !after.has(name))],
    [3, definedIn(hunks.flatMap(({ enclosing }) => enclosing))],
    [1.5, [...before, ...definedIn(added)]],
    [1, [...after]],
  ];
  const names = new Map<string, number>();
  for (const [weight, found] of byRole) {
    for (const name of found) {
      if (names.size < MAX_NAMES && name.length > 2 && !RESERVED.has(name) && !names.has(name)) names.set(name, weight);
    }
  }
  const kept = new Set(added.flatMap(fragmentsIn));
  const calls = added.flatMap((line) => line.match(/[\p{L}\p{N}_]+(?=!?\()/gu) ?? []);
  return {
    names,
    fragments: new Set(removed.flatMap(fragmentsIn).filter((fragment) => !kept.has(fragment))),
    called: new Set(calls.filter((name) => !before.has(name))),
  };
}

/** Each run of a few tokens in a line. */
export function fragmentsIn(line: string): string[] {
  const tokens = line.match(TOKEN) ?? [];
  return tokens.slice(FRAGMENT_TOKENS - 1).map((_, index) => tokens.slice(index, index + FRAGMENT_TOKENS).join(" "));
}
