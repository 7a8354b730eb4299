import { parseRegex } from "../patterns/parse.ts";
import { CONDITION_KEYS, CONDITIONS, type ConditionKey } from "../rules/conditions.ts";
import { type Conditions, listOf, type RuleDefinition, type Trigger } from "../rules/rule.ts";
import { type Problem, quote } from "../settings/problem.ts";

export type Warning = Pick<Problem, "cause" | "remedy">;

/** What keeps a valid rule from doing what it seems to say. */
export function lint(rule: RuleDefinition): Warning[] {
  const watched = listOf(rule.on);
  const alternatives = rule.any ? listOf(rule.any) : [{}];
  const exceptions = [rule, ...alternatives].flatMap((conditions) => listOf(conditions.unless));
  const dead = watched.filter(
    (trigger) => !applies(rule, trigger) || !alternatives.some((inner) => applies(inner, trigger)),
  );
  const requirements = listOf(rule.requires);
  return [
    ...(dead.length > 0 ? misplaced("The rule can never fire", [rule, ...alternatives], dead) : []),
    ...exceptions
      .filter((exception) => !watched.some((trigger) => applies(exception, trigger)))
      .flatMap((exception) => misplaced("An exception can never apply", [exception], watched)),
    ...(listOf(rule.unless).some((exception) => excusesAll(exception, rule)) ? [ALWAYS_EXCUSED] : []),
    ...[rule, rule.when ?? {}, ...alternatives, ...exceptions, ...requirements].flatMap(withFiles).flatMap(mistakes),
    ...missingGroups(rule),
  ];
}

const withFiles = (conditions: Conditions): Conditions[] => [
  conditions,
  ...listOf(conditions.changed).map((file) => (typeof file === "string" ? { path: file } : file)),
];

const keysOf = (conditions: Conditions) => CONDITION_KEYS.filter((key) => key in conditions);

const foreignKeys = (conditions: Conditions, trigger: Trigger) =>
  keysOf(conditions).filter((key) => !CONDITIONS[key].on.includes(trigger));

const applies = (conditions: Conditions, trigger: Trigger) => foreignKeys(conditions, trigger).length === 0;

function misplaced(what: string, sets: Conditions[], triggers: readonly Trigger[]): Warning[] {
  const keys = sets.flatMap((conditions) => triggers.flatMap((trigger) => foreignKeys(conditions, trigger)));
  return keys.slice(0, 1).map((key) => ({
    cause: `${what} on ${triggers.map(quote).join(" or ")}, which has no ${quote(key)}.`,
    remedy: `Use ${quote(key)} only with ${CONDITIONS[key].on.map(quote).join(", ")}.`,
  }));
}

const ALWAYS_EXCUSED: Warning = {
  cause: "The rule can never fire, since an exception applies whenever it would.",
  remedy: 'Narrow "unless".',
};

function excusesAll(exception: Conditions, rule: RuleDefinition): boolean {
  const conditions: Conditions = { ...rule, ...rule.when };
  const covers = (key: ConditionKey) => {
    const excused = listOf<unknown>(exception[key]);
    const needed = listOf<unknown>(conditions[key]);
    return (
      (key === "pattern" && exception.pattern === ".*") ||
      (needed.length > 0 && needed.every((item) => excused.includes(item)))
    );
  };
  return keysOf(exception).every(covers);
}

/** The mistakes that all conditions with one kind of value share. */
const BY_KIND: Partial<Record<string, readonly [RegExp, string]>> = {
  paths: [/^\^|\.\*.*\\\.|\$$/, 'Write a glob, or put a regular expression under "pattern".'],
  regex: [/[\b]/, 'In JSON, write \\b as "\\\\b".'],
};

function mistakes(conditions: Conditions): Warning[] {
  return keysOf(conditions).flatMap((key) => {
    const { takes, mistake = BY_KIND[String(takes)] } = CONDITIONS[key];
    if (!mistake) return [];
    return listOf<unknown>(conditions[key])
      .filter((item) => mistake[0].test(String(item)))
      .map((item) => ({ cause: `${quote(item)} under "${key}" can never match.`, remedy: mistake[1] }));
  });
}

function missingGroups(rule: RuleDefinition): Warning[] {
  const groups = [rule, ...listOf(rule.any)].flatMap((conditions: Conditions) =>
    keysOf(conditions).flatMap((key): readonly (string | undefined)[] => {
      const { takes, groups = [] } = CONDITIONS[key];
      if (takes !== "regex") return groups;
      return [undefined, ...parseRegex(String(conditions[key])).groups].flatMap((name, index) => [name, String(index)]);
    }),
  );
  return [...rule.message.matchAll(/\\(\d\d?)|\\g<([^<>]+)>/g)]
    .filter(([, number, name]) => !groups.includes(number ?? name))
    .map(([written]) => ({
      cause: `The message uses ${written}, but there is no such group.`,
      remedy: "Add the group, or remove it.",
    }));
}
