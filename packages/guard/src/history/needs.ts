import type { Policy, RuleDefinition } from "@reflexkit/rule-engine";
import { memoize } from "../memoize.ts";

/** What the rules in force need to have remembered. A project pays for nothing else. */
export interface Needs {
  readonly requirements: boolean;
  readonly changes: boolean;
  readonly prompt: boolean;
  readonly once: boolean;
  readonly promptRules: boolean;
  readonly stopRules: boolean;
}

const known = memoize<Needs>();

export const needsOf = (policy: Policy): Needs =>
  known(policy, "", () => {
    // No built-in rule looks at the history, and going through them all would slow every hook's start.
    const rules = policy.rules.flatMap(({ definition, source }) => (source.scope === "built-in" ? [] : definition));
    const watches = (trigger: string) => rules.some(({ on }) => [on].flat().some((name) => name === trigger));
    const conditions = rules.flatMap(conditionsIn);
    return {
      requirements: rules.some(({ requires }) => requires),
      changes: conditions.some((set) => "changed" in set),
      prompt: conditions.some((set) => "prompt" in set),
      once: rules.some(({ once }) => once),
      promptRules: watches("prompt"),
      stopRules: watches("stop"),
    };
  });

function conditionsIn(set: Pick<RuleDefinition, "when" | "requires" | "any" | "unless">): object[] {
  const inner = [set.when, set.requires, set.any, set.unless].flat().flatMap((one) => one ?? []);
  return [set, ...inner.flatMap((one) => conditionsIn(one as typeof set))];
}
