import { basename } from "../paths/path.ts";
import { expandBraces, longestLiteral } from "../patterns/glob.ts";
import { parseRegex } from "../patterns/parse.ts";
import { pathGlobs } from "../patterns/path-glob.ts";
import { Regex } from "../patterns/regex.ts";
import { literalsOf, mostTelling } from "../patterns/tree.ts";
import { mayBeAbsent } from "../programs/synonyms.ts";
import { commandsIn, wordsOf } from "./command.ts";
import { type Conditions, listOf, type Rule, type RuleDefinition } from "./rule.ts";

/** What lets a call pass most rules by without compiling them. */
export function prefilterOf(definition: RuleDefinition): Pick<Rule, "literals" | "starts"> {
  const literals = neededLiterals(definition, listOf(definition.on).includes("bash"));
  const starts = listOf(definition.on).every((trigger) => trigger === "bash") ? [] : startsOf(definition);
  return { literals: fewest(literals.map((text) => text.toUpperCase())), starts: [...new Set(starts)] };
}

function startsOf({ pattern, path, any }: Conditions): string[] {
  const prefix = pattern === undefined ? "" : new Regex(pattern).prefix.toUpperCase();
  return [
    ...(prefix.includes("/") ? [prefix, `./${prefix}`] : []),
    ...listOf(path)
      .flatMap(pathGlobs)
      .flatMap((glob) => (glob.floats ? [] : glob.start)),
    ...listOf(any).flatMap(startsOf),
  ];
}

function neededLiterals({ pattern, command, path, any }: Conditions, watchesCommands: boolean): string[] {
  return mostTelling([
    pattern === undefined ? [] : literalsOf(parseRegex(pattern).tree),
    commandsIn(command).flatMap((words) => mostTelling(wordsOf(words).map(wordLiterals))),
    // A command's text may name a path relative to any folder.
    watchesCommands ? [] : listOf(path).flatMap((glob) => pathGlobs(glob).map(({ literal }) => literal)),
    listOf(any).flatMap((inner) => neededLiterals(inner, watchesCommands)),
  ]);
}

/** Flags and some subcommands have other spellings, and a program's folder is not compared. */
function wordLiterals(word: string, index: number): string[] {
  if (word.startsWith("-")) return [];
  const forms = expandBraces(word);
  return index > 0 && forms.some(mayBeAbsent) ? [] : forms.map(basename).map(longestLiteral);
}

/** A literal that contains another one adds nothing. */
const fewest = (literals: string[]): string[] =>
  [...new Set(literals)].filter(
    (text, _, all) => all.length > 100 || !all.some((other) => other !== text && text.includes(other)),
  );
