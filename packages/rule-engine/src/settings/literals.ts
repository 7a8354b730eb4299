import { basename } from "../paths/path.ts";
import { parseRegex } from "../patterns/parse.ts";
import { pathGlobs } from "../patterns/path-glob.ts";
import { literalsOf, mostTelling } from "../patterns/tree.ts";
import { wordsOf } from "../rules/command.ts";
import { type Conditions, listOf } from "../rules/rule.ts";

/** Texts of which a call must hold one for the conditions to hold. */
export function neededLiterals({ pattern, command, path, any }: Conditions, watchesCommands: boolean): string[] {
  return mostTelling([
    pattern === undefined ? [] : literalsOf(parseRegex(pattern).tree),
    listOf(command).flatMap((words) => mostTelling(wordsOf(words).map(plainWord))),
    // A command's text may name a path relative to any folder.
    watchesCommands ? [] : listOf(path).flatMap((glob) => pathGlobs(glob).map(({ literal }) => literal)),
    listOf(any).flatMap((inner) => neededLiterals(inner, watchesCommands)),
  ]);
}

const plainWord = (word: string): string[] => (/^-|[*?[{\\]/.test(word) ? [] : [basename(word)]);
