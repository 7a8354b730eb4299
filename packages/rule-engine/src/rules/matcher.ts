import { wordGlob } from "../patterns/glob.ts";
import { type PathGlob, pathGlobs } from "../patterns/path-glob.ts";
import { type Captures, Regex } from "../patterns/regex.ts";
import { type Budget, spend } from "../patterns/run.ts";
import { withoutExceptions } from "../patterns/tree.ts";
import { commandTest, flagsTest, isFlag } from "./command.ts";
import { type Conditions, listOf } from "./rule.ts";
import type { Subject } from "./subjects.ts";

const NO_CAPTURES: Captures = new Map();

const isDotted = (path: string) => path.startsWith("./");

/** One set of conditions, compiled. */
export class Matcher {
  /** Whether it matches raw text, which a whole line shares with the commands in it. */
  readonly readsText: boolean;
  readonly hasExceptions: boolean;
  private readonly conditions: Conditions;
  private readonly isException: boolean;
  private readonly pattern: Regex | undefined;
  /** Only a pattern that writes `./` is shown paths in that form, or `\..*` would match every one. */
  private readonly spellsDot: boolean;
  private readonly content: Regex | undefined;
  private readonly globs: readonly PathGlob[];
  private readonly words: ReturnType<typeof wordTests>;
  private readonly alternatives: readonly Matcher[];
  private relaxed: Regex | undefined;
  private exceptions: readonly Matcher[] | undefined;

  constructor(conditions: Conditions, isException = false) {
    this.conditions = conditions;
    this.isException = isException;
    this.pattern = conditions.pattern === undefined ? undefined : new Regex(conditions.pattern);
    this.spellsDot = /(?:^|\\)\.\//.test(conditions.pattern ?? "");
    this.content = conditions.content === undefined ? undefined : new Regex(conditions.content);
    this.globs = listOf(conditions.path).flatMap(pathGlobs);
    this.words = wordTests(conditions);
    this.alternatives = listOf(conditions.any).map((inner) => new Matcher(inner));
    this.readsText = Boolean(this.pattern ?? this.content) || this.alternatives.some((inner) => inner.readsText);
    this.hasExceptions = listOf(conditions.unless).length > 0;
  }

  /** The captures when the conditions hold, exceptions aside. */
  match(subject: Subject, budget: Budget): Captures | undefined {
    spend(budget, 4);
    if (!this.holdsForWords(subject, budget) || !this.holdsForPath(subject, budget)) return undefined;
    const matched = this.pattern ? this.matchPattern(this.pattern, subject, budget) : NO_CAPTURES;
    if (!matched) return undefined;
    const content = this.content && subject.content?.();
    const found = this.content ? content !== undefined && this.content.search(content, budget) : NO_CAPTURES;
    if (!found) return undefined;
    const own = this.pattern ? matched : found;
    for (const inner of this.alternatives) {
      const captures = inner.match(subject, budget);
      if (captures && !inner.excuses(subject, budget)) return own.size > 0 ? own : captures;
    }
    return this.alternatives.length === 0 ? own : undefined;
  }

  excuses(subject: Subject, budget: Budget): boolean {
    this.exceptions ??= listOf(this.conditions.unless).map((inner) => new Matcher(inner, true));
    return this.exceptions.some((inner) => inner.match(subject, budget));
  }

  private matchPattern(pattern: Regex, subject: Subject, budget: Budget): Captures | undefined {
    const texts =
      this.spellsDot && subject.place
        ? (subject.paths?.()[0]?.anchored ?? []).filter(isDotted).concat(subject.texts)
        : subject.texts;
    for (const text of texts) {
      const captures = pattern.matchWhole(text, budget);
      if (captures) return this.looksAway(pattern, subject, budget) ? undefined : captures;
    }
    const covers = this.reachesInto(subject) && texts.some((folder) => pattern.prefix.startsWith(`${folder}/`));
    return covers ? NO_CAPTURES : undefined;
  }

  /**
   * Whether a negative lookaround makes an exception of the command in its fullest spelling. Without this,
   * `(?!.*timeout).*pytest.*` would match the `pytest` in `timeout 60 pytest`.
   */
  private looksAway(pattern: Regex, { run, texts }: Subject, budget: Budget): boolean {
    const source = this.conditions.pattern;
    if (!run || !source?.includes("!")) return false;
    this.relaxed ??= new Regex(source, withoutExceptions);
    const fullest = [run.source, ...texts].find((text) => this.relaxed?.matchWhole(text, budget));
    return fullest !== undefined && !pattern.matchWhole(fullest, budget);
  }

  private holdsForWords({ run, host }: Subject, budget: Budget): boolean {
    const { commands, flags, args, hosts } = this.words;
    if (hosts.length > 0 && !hosts.some((test) => host !== undefined && test(host, budget))) return false;
    if (!run) return commands.length + flags.length + args.length === 0;

    const holdsAfter = (taken: number | undefined) =>
      taken !== undefined &&
      (flags.length === 0 || flags.some((has) => has(run, budget))) &&
      (args.length === 0 || args.some((has) => has(run, taken, budget)));
    return commands.length === 0 ? holdsAfter(0) : commands.some((test) => holdsAfter(test(run, budget)));
  }

  private holdsForPath(subject: Subject, budget: Budget): boolean {
    const { path, where, recursive } = this.conditions;
    if (recursive !== undefined && recursive !== subject.recursive) return false;
    if (where && !listOf(where).some((place) => place === subject.place)) return false;
    if (!path) return true;
    const { globs } = this;
    const reachesInto = this.reachesInto(subject);
    return (subject.paths?.() ?? []).some((spellings) => {
      spend(budget, globs.length);
      return globs.some(
        (glob) => glob.matches(spellings, budget) || (reachesInto && glob.leadsThrough(spellings, budget)),
      );
    });
  }

  /** An exception for one file does not excuse deleting the folder around it. */
  private reachesInto(subject: Subject): boolean {
    return subject.coversContents === true && !this.isException;
  }
}

function wordTests({ command, flags, args, host }: Conditions) {
  return {
    commands: listOf(command).map(commandTest),
    flags: listOf(flags).map(flagsTest),
    args: listOf(args).map(argumentTest),
    hosts: listOf(host).map((glob) => wordGlob(glob.toLowerCase())),
  };
}

function argumentTest(glob: string): (run: NonNullable<Subject["run"]>, taken: number, budget: Budget) => boolean {
  if (isFlag(glob)) {
    const has = flagsTest(glob);
    return (run, _, budget) => has(run, budget);
  }
  const isSame = wordGlob(glob);
  return ({ operands }, taken, budget) => operands.some((word, index) => index >= taken && isSame(word, budget));
}
