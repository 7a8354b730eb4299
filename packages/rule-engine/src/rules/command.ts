import type { RunEffect } from "../effects/effect.ts";
import { basename } from "../paths/path.ts";
import { expandBraces, wordGlob } from "../patterns/glob.ts";
import { type Budget, spend } from "../patterns/run.ts";
import { equalOperands } from "../programs/synonyms.ts";
import { listOf, type OneOrMore } from "./rule.ts";
import type { Test, Within } from "./test.ts";

type WordTest = ReturnType<typeof wordGlob>;
type RunTest = (run: RunEffect, budget: Budget) => boolean;

export function commandTest(commands: OneOrMore<string>): Test {
  const tests = commandsIn(commands).map(commandReader);
  return ({ run }, { budget }) => run !== undefined && tests.some((test) => test(run, budget) !== undefined);
}

export function flagsTest(entries: OneOrMore<string>): Test {
  const tests = listOf(entries).map(flagGroupTest);
  return ({ run }, { budget }) => run !== undefined && tests.some((has) => has(run, budget));
}

/**
 * The arguments are the operands after the subcommands. An exception with no `command` of its own may still name one of
 * its rule's subcommands, but a wildcard there is for arguments alone. A glob that starts with `-` is for a flag.
 */
export function argsTest(globs: OneOrMore<string>, { command, ruleCommand }: Within): Test {
  const tests = listOf(globs).map((glob): RunTest => {
    if (isFlag(glob)) return flagGroupTest(glob);
    const readers = commandsIn(command ?? (glob.includes("*") ? ruleCommand : undefined) ?? "*").map(commandReader);
    const isSame = wordGlob(glob);
    return (run, budget) =>
      readers.some((read) => run.operands.slice(read(run, budget) ?? Infinity).some((word) => isSame(word, budget)));
  });
  return ({ run }, { budget }) => run !== undefined && tests.some((test) => test(run, budget));
}

/** `CI` is met by any value of that variable, and `NODE_ENV=prod*` by some. */
export function envTest(entries: OneOrMore<string>): Test {
  const globs = listOf(entries).map((entry) => wordGlob(entry.includes("=") ? entry : `${entry}=*`));
  return ({ run }, { budget }) =>
    Object.entries(run?.env ?? {}).some((pair) => globs.some((test) => test(pair.join("="), budget)));
}

export function pipedToTest(commands: OneOrMore<string>): Test {
  const tests = commandsIn(commands).map(commandReader);
  return ({ run }, { effects, budget }) => {
    const stages = new Set(run?.pipedTo);
    for (const index of stages) {
      const next = effects[index];
      if (next?.kind !== "run") continue;
      spend(budget, 4);
      if (tests.some((test) => test(next, budget) !== undefined)) return true;
      for (const later of next.pipedTo ?? []) stages.add(later);
    }
    return false;
  };
}

/**
 * Reads `git stash drop` as a program and its leading operands; flags among the words must be present anywhere.
 * The test gives the number of operands that the command takes up, or `undefined` for another command.
 */
function commandReader(command: string): (run: RunEffect, budget: Budget) => number | undefined {
  const [program = "", ...words] = wordsOf(command);
  const isProgram = wordGlob(basename(program));
  // Most commands are for another program, and never need the rest compiled.
  let rest: { subcommands: WordTest[]; flags: RunTest[] } | undefined;

  return (run, budget) => {
    if (!isProgram(run.program, budget)) return undefined;
    rest ??= {
      subcommands: words.filter((word) => !isFlag(word)).map(wordGlob),
      flags: words.filter(isFlag).map(flagTest),
    };
    const { subcommands, flags } = rest;
    let taken = leadingOperands(subcommands, run, budget);
    for (const operands of taken === undefined ? equalOperands(run.program, run.operands) : []) {
      const count = leadingOperands(subcommands, { operands, doubtful: [] }, budget);
      if (count !== undefined) taken = count + run.operands.length - operands.length;
    }
    return taken !== undefined && flags.every((has) => has(run, budget)) ? taken : undefined;
  };
}

/** How many operands the subcommands take up. A doubtful one may be passed over. */
function leadingOperands(
  subcommands: readonly WordTest[],
  { operands, doubtful }: Pick<RunEffect, "operands" | "doubtful">,
  budget: Budget,
): number | undefined {
  let [taken, passed] = [0, 0];
  for (const isNext of subcommands) {
    for (;;) {
      const operand = operands[taken++];
      if (operand === undefined) return undefined;
      if (isNext(operand, budget)) break;
      if (!doubtful.includes(taken - 1, passed++)) return undefined;
    }
  }
  return taken;
}

/** One entry of `flags`: `--force`, `-rf`, `--context=prod*`, or several that must all be there, as in `-d -f`. */
function flagGroupTest(entry: string): RunTest {
  const tests = entry
    .trim()
    .split(/\s+(?=-)/)
    .map((flag) => flagTest(flag.replace(/^([^\s=]+)\s+/, "$1=")));
  return (run, budget) => tests.every((has) => has(run, budget));
}

const isFlag = (word: string): boolean => word.length > 1 && word.startsWith("-");

/** Braces around several words, as in `gh {run,pr checks}`, stand for commands of different lengths. */
export const commandsIn = (written: OneOrMore<string> | undefined): string[] =>
  listOf(written).flatMap((command) => (/\{[^{}]*\s/.test(command) ? expandBraces(command) : command));

export const wordsOf = (text: string): string[] => text.trim().split(/\s+/);

function flagTest(flag: string): RunTest {
  const isSame = wordGlob(flag);
  const letters = /^-[a-z]{2,}$/i.test(flag) ? Array.from(flag.slice(1), (letter) => `-${letter}`) : undefined;
  const hasValue = flag.includes("=");
  return ({ flags, argv }, budget) =>
    flags.some((given) => isSame(given, budget)) ||
    Boolean(letters?.every((letter) => flags.includes(letter))) ||
    (hasValue && argv.some((word, index) => isFlag(word) && isSame(`${word}=${argv[index + 1]}`, budget)));
}
