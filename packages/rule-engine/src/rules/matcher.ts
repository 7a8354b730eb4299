import { spend } from "../patterns/run.ts";
import { CONDITION_KEYS, CONDITIONS } from "./conditions.ts";
import { type Conditions, listOf, type OneOrMore } from "./rule.ts";
import type { Subject } from "./subjects.ts";
import type { Context, Result, Test } from "./test.ts";

/** One set of conditions, compiled. */
export class Matcher {
  /** Whether it matches raw text, which a whole line shares with the commands in it. */
  readonly readsText: boolean;
  readonly #conditions: Conditions;
  readonly #tests: readonly Test[];
  readonly #alternatives: readonly Matcher[];
  #exceptions: readonly Matcher[] | undefined;

  constructor(conditions: Conditions, isException = false, ruleCommand?: OneOrMore<string>) {
    const { pattern, content, command, any } = conditions;
    this.#conditions = conditions;
    this.#tests = CONDITION_KEYS.flatMap((key) => {
      const value = conditions[key];
      return value === undefined ? [] : CONDITIONS[key].compile(value, { isException, command, ruleCommand, compile });
    });
    this.#alternatives = listOf(any).map((inner) => new Matcher(inner, false, command));
    this.readsText = Boolean(pattern ?? content) || this.#alternatives.some((inner) => inner.readsText);
  }

  /** Whether the conditions are met, exceptions aside. */
  match(subject: Subject, context: Context): Result {
    spend(context.budget, 4);
    const { wanted } = context.facts;
    const before = wanted.length;
    let all: Result = true;
    for (const test of this.#tests) {
      all = both(all, test(subject, context));
      if (all === false) break;
    }
    if (all !== false && this.#alternatives.length > 0) all = both(all, this.#matchAny(subject, context));
    if (all === false) wanted.length = before;
    return all;
  }

  /** An exception counts only when it is known to be met. */
  excuses(subject: Subject, context: Context): boolean {
    this.#exceptions ??= listOf(this.#conditions.unless).map(
      (inner) => new Matcher(inner, true, this.#conditions.command),
    );
    return this.#exceptions.some((inner) => inner.match(subject, context));
  }

  /** Whether the conditions are met and no exception is. */
  matchUnexcused(subject: Subject, context: Context): Result {
    const { wanted } = context.facts;
    const before = wanted.length;
    const result = this.match(subject, context);
    if (result === false || !this.excuses(subject, context)) return result;
    wanted.length = before;
    return false;
  }

  #matchAny(subject: Subject, context: Context): Result {
    let best: Result = false;
    for (const inner of this.#alternatives) {
      const result = inner.matchUnexcused(subject, context);
      if (result) return result;
      if (result === undefined) best = undefined;
    }
    return best;
  }
}

export function compile(conditions: Conditions): Test {
  const matcher = new Matcher(conditions);
  return (subject, context) => matcher.matchUnexcused(subject, context);
}

/** The first captures win. */
function both(first: Result, second: Result): Result {
  if (second === false) return false;
  return first && second && (first === true ? second : first);
}
