import { parseRegex } from "./parse.ts";
import { Regex } from "./regex.ts";
import type { Budget } from "./run.ts";
import { PatternError } from "./tree.ts";

const MAX_LENGTH = 1024;
const MAX_ALTERNATIVES = 256;
const WILDCARD = /[*?[\\]/;
const TOKEN = /\*+|\?|\[[!^]?[^\]/]+\]|\\.|[^*?[\\]+|./gsu;
const LAST_BRACES = /^(.*)(?<!\\)\{([^{}]*,[^{}]*)\}/s;

/** A test of one word against a glob whose `*` matches any text, slashes included. */
export function wordGlob(glob: string): (word: string, budget: Budget) => boolean {
  const tests = expandBraces(glob).map((alternative) => {
    if (!WILDCARD.test(alternative)) return (word: string) => word === alternative;
    const literal = longestLiteral(alternative);
    let regex: Regex | undefined;
    return (word: string, budget: Budget) => {
      if (!word.includes(literal)) return false;
      regex ??= new Regex(translate(alternative, "."));
      return regex.matchWhole(word, budget) !== undefined;
    };
  });
  return (word, budget) => tests.some((test) => test(word, budget));
}

/** Writes out `{a,b}`. Throws a `PatternError` for a glob that is too large. */
export function expandBraces(glob: string): string[] {
  if (glob.length > MAX_LENGTH) throw new PatternError(`The glob is longer than ${MAX_LENGTH} characters.`, SPLIT);
  if (!glob.includes("{")) return [glob];
  const done: string[] = [];
  const waiting = [glob];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const [head, before, choices] = LAST_BRACES.exec(next) ?? [];
    const after = next.slice(head?.length);
    if (choices) waiting.push(...choices.split(",").map((choice) => before + choice + after));
    else done.push(next);
    if (done.length + waiting.length > MAX_ALTERNATIVES) {
      throw new PatternError(`The braces make more than ${MAX_ALTERNATIVES} globs.`, SPLIT);
    }
  }
  return done;
}

/** A text that every match of a glob without braces holds. */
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
    const literal = token.replace(/^\\(?=.)/s, "").replace(/[\\.^$*+?{}[\]()|]/g, "\\$&");
    // Brackets also match themselves, since web frameworks put them in file names: `app/[id]/page.tsx`.
    const set = /^\[./s.test(token) && token.replace(/^\[[!^]/, "[^/");
    return set && isValid(set) ? `(?:${set}|${literal})` : literal;
  });
}

const SPLIT = "Write it as a list of simpler globs.";

function isValid(source: string): boolean {
  try {
    return Boolean(parseRegex(source));
  } catch {
    return false;
  }
}
