import type { Ruling } from "../policy/decide.ts";
import type { Policy } from "../policy/policy.ts";
import { CONDITION_KEYS, CONDITIONS, type ConditionKey } from "../rules/conditions.ts";
import type { Conditions, Rule, RuleDefinition, RuleSource } from "../rules/rule.ts";
import { quote } from "../settings/problem.ts";

/** A rule that would have fired but for one of its keys. */
export interface NearMiss {
  readonly rule: string;
  readonly source: RuleSource;
  readonly key: string;
  readonly reason: string;
}

/** The first of these that a rule has says what it is about. A call that fails that one is not near. */
const TOPICS: readonly (ConditionKey | "any")[] = [
  "command",
  "any",
  "path",
  "host",
  "pattern",
  "content",
  "removed",
  "where",
  "env",
  "parameters",
];

/** Says why rules of the settings files did not fire, by judging the same event against each with one key left out. */
export async function nearMisses(policy: Policy, judge: (policy: Policy) => Promise<Ruling>): Promise<NearMiss[]> {
  const fired = new Set((await judge(policy)).matches.map(({ rule }) => rule));
  const candidates = policy.rules
    .filter(({ source, definition }) => source.scope !== "built-in" && !fired.has(definition.name))
    .flatMap((rule) => variantsOf(rule.definition).map((variant) => ({ ...variant, rule })));
  const rules = candidates.map(
    ({ rule, without }, index): Rule => ({ ...rule, literals: [""], definition: { ...without, name: String(index) } }),
  );
  const near = new Set((await judge({ ...policy, rules })).matches.map(({ rule }) => Number(rule)));
  return candidates
    .filter((_, index) => near.has(index))
    .map(({ rule: { definition, source }, key, reason }) => ({ rule: definition.name, source, key, reason }));
}

function variantsOf({ when, ...rule }: RuleDefinition) {
  const flat: RuleDefinition & Conditions = { ...rule, ...when };
  const topic = TOPICS.find((key) => key in flat);
  const reasons = {
    ...Object.fromEntries(
      CONDITION_KEYS.map((key) => [key, `"${key}": ${quote(flat[key])} is not met. ${CONDITIONS[key].description}`]),
    ),
    unless: 'An exception under "unless" applies.',
    requires: "What it requires has happened.",
    once: "It has already fired in this session.",
  };
  return Object.entries(reasons)
    .filter(([key]) => key in flat && key !== topic)
    .map(([key, reason]) => ({ key, reason, without: { ...flat, [key]: undefined } }));
}
