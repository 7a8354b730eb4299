import { escapeRegex } from "../text.ts";
import { parseRegex } from "./parse.ts";
import { Regex } from "./regex.ts";
import type { Budget } from "./run.ts";
import { PatternError } from "./tree.ts";

const MAX_LENGTH = 1024;
const MAX_ALTERNATIVES = 100;
const WILDCARD = /[*?[\\]/;
const TOKEN = /\*+|\?|\[[!^]?[^\]]+\]|\\.|[^*?[\\]+|./gsu;
const BRACES = /(?<!\\)\{([^{},]*,[^{}]*)\}/;

/** A test of one word against a glob whose `*` matches any text, slashes included. */
export function wordGlob(glob: string): (word: string, budget: Budget) => boolean {
  const alternatives = expandBraces(glob);
  const wild = alternatives.filter((alternative) => WILDCARD.test(alternative)).map(wildcardTest);
  return (word, budget) => alternatives.includes(word) || wild.some((test) => test(word, budget));
}

/** Writes out `{a,b}`. Throws a `PatternError` for a glob that is too large. */
export function expandBraces(glob: string): string[] {
  if (glob.length > MAX_LENGTH) throw new PatternError(`The glob is longer than ${MAX_LENGTH} characters.`, SPLIT);
  if (!glob.includes("{")) return [glob];
  const globs = [glob];
  for (let index = 0; index < globs.length; ) {
    const next = globs[index] ?? "";
    const found = BRACES.exec(next);
    if (found) {
      const [before, after] = [next.slice(0, found.index), next.slice(found.index + found[0].length)];
      globs.splice(index, 1, ...(found[1] ?? "").split(",").map((choice) => before + choice + after));
    } else index++;
    if (globs.length > MAX_ALTERNATIVES)
      throw new PatternError(`The braces make more than ${MAX_ALTERNATIVES} globs.`, SPLIT);
  }
  return globs;
}

/** A text that every match of a glob without braces contains. */
export function longestLiteral(glob: string): string {
  return glob
    .split(/\/?\*\*\/?|[*?]|[[\\].*/s)
    .reduce((longest, part) => (part.length > longest.length ? part : longest));
}

/** A glob without braces as a regular expression, in which a wildcard matches `character`. */
export function translate(glob: string, character: string): string {
  return glob.replace(TOKEN, (token) => {
    if (token.startsWith("*")) return `${character}*`;
    if (token === "?") return character;
    const literal = escapeRegex(token.replace(/^\\(?=.)/s, ""));
    // Brackets also match themselves, since web frameworks put them in file names: `app/[id]/page.tsx`.
    const set = /^\[./s.test(token) && token.replace(/^\[[!^]/, "[^/");
    return set && isValid(set) ? `(?:${set}|${literal})` : literal;
  });
}

const SPLIT = "Write it as a list of simpler globs.";

function wildcardTest(glob: string): ReturnType<typeof wordGlob> {
  if (glob === "*") return () => true;
  const literal = longestLiteral(glob);
  let regex: Regex | undefined;
  return (word, budget) => {
    if (!word.includes(literal)) return false;
    regex ??= new Regex(translate(glob, "."));
    return regex.matchWhole(word, budget) !== undefined;
  };
}

function isValid(source: string): boolean {
  try {
    return Boolean(parseRegex(source));
  } catch {
    return false;
  }
}
