import { parseRegex } from "../patterns/parse.ts";
import { wordsOf } from "../rules/command.ts";
import { type Conditions, listOf, type RuleDefinition, TRIGGERS, type Trigger } from "../rules/rule.ts";
import { type Problem, quote } from "../settings/problem.ts";

export type Doubt = Pick<Problem, "cause" | "remedy">;

/** What keeps a valid rule from doing what it seems to say. */
export function doubtsAbout(rule: RuleDefinition): Doubt[] {
  const watched = listOf(rule.on);
  const alternatives = rule.any ? listOf(rule.any) : [{}];
  const live = watched.filter(
    (trigger) => applies(rule, trigger) && alternatives.some((inner) => applies(inner, trigger)),
  );
  const exceptions = [rule, ...alternatives].flatMap((conditions) => listOf(conditions.unless));
  const misplaced = (what: string, conditions: Conditions[], triggers: readonly Trigger[]): Doubt => {
    const key =
      conditions.flatMap((inner) => triggers.flatMap((trigger) => foreignKeys(inner, trigger)))[0] ?? "pattern";
    return {
      cause: `${what} on ${triggers.map(quote).join(" or ")}, which has no ${quote(key)}.`,
      remedy: `Use ${quote(key)} only with ${APPLIES[key].map(quote).join(", ")}.`,
    };
  };

  const dead = watched.filter((trigger) => !live.includes(trigger));
  return [
    ...(dead.length > 0 ? [misplaced("The rule can never fire", [rule, ...alternatives], dead)] : []),
    ...exceptions
      .filter((exception) => !watched.some((trigger) => applies(exception, trigger)))
      .map((exception) => misplaced("An exception can never hold", [exception], watched)),
    ...(listOf(rule.unless).some((exception) => excusesAll(exception, rule)) ? [ALWAYS_EXCUSED] : []),
    ...[rule, ...alternatives, ...exceptions].flatMap(wordDoubts),
    ...missingGroups(rule),
  ];
}

const PATHS: Trigger[] = ["read", "edit", "write", "delete"];

const APPLIES = {
  pattern: TRIGGERS,
  command: ["bash"],
  flags: ["bash"],
  args: ["bash"],
  path: [...PATHS, "bash"],
  where: PATHS,
  recursive: PATHS,
  content: ["edit", "write", "bash", "tool"],
  host: ["fetch"],
} satisfies Record<Exclude<keyof Conditions, "any" | "unless">, readonly Trigger[]>;

const KEYS = Object.keys(APPLIES) as (keyof typeof APPLIES)[];

const foreignKeys = (conditions: Conditions, trigger: Trigger) =>
  KEYS.filter((key) => key in conditions && !APPLIES[key].some((known) => known === trigger));

const applies = (conditions: Conditions, trigger: Trigger) => foreignKeys(conditions, trigger).length === 0;

const ALWAYS_EXCUSED: Doubt = {
  cause: "The rule can never fire, since an exception holds whenever it does.",
  remedy: 'Narrow "unless".',
};

function excusesAll(exception: Conditions, rule: Conditions): boolean {
  const covers = (key: keyof typeof APPLIES) => {
    const excused = listOf<unknown>(exception[key]);
    const needed = listOf<unknown>(rule[key]);
    return (
      (key === "pattern" && exception.pattern === ".*") ||
      (needed.length > 0 && needed.every((item) => excused.includes(item)))
    );
  };
  return KEYS.filter((key) => key in exception).every(covers);
}

function wordDoubts({ command, flags, host, path, pattern, content }: Conditions): Doubt[] {
  const doubt = (
    key: string,
    items: readonly (string | undefined)[],
    isWrong: (item: string) => boolean,
    remedy: string,
  ) =>
    items
      .filter((item) => item && isWrong(item))
      .map((item) => ({ cause: `${quote(item)} under "${key}" can never match.`, remedy }));
  const hasOperator = (words: string) => wordsOf(words).some((word) => /^(?:&&|\|\|?|>>?)$|;$/.test(word));
  return [
    ...doubt("command", listOf(command), hasOperator, 'Name one command, or use "pattern" for a whole line.'),
    ...doubt(
      "flags",
      listOf(flags),
      (flag) => !/^[-{*]/.test(flag),
      'Start a flag with "-", and put other words under "args".',
    ),
    ...doubt(
      "host",
      listOf(host),
      (name) => name.includes("/"),
      'Give only the host, or use "pattern" for a whole URL.',
    ),
    ...doubt(
      "path",
      listOf(path),
      (glob) => /^\^|\.\*.*\\\.|\$$/.test(glob),
      'Write a glob, or put a regular expression under "pattern".',
    ),
    ...doubt("pattern", [pattern, content], (source) => source.includes("\b"), 'In JSON, write \\b as "\\\\b".'),
  ];
}

function missingGroups(rule: RuleDefinition): Doubt[] {
  const sources = [rule, ...listOf(rule.any)].flatMap(({ pattern, content }) => pattern ?? content ?? []);
  const groups = sources.flatMap((source) =>
    [undefined, ...parseRegex(source).groups].flatMap((name, index) => [name, String(index)]),
  );
  return [...rule.message.matchAll(/\\(\d\d?)|\\g<([^<>]+)>/g)]
    .filter(([, number, name]) => !groups.includes(number ?? name))
    .map(([written]) => ({
      cause: `The message uses ${written}, but there is no such group.`,
      remedy: "Add the group, or remove it.",
    }));
}
