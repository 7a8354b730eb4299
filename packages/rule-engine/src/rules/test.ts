import type { Captures } from "../patterns/regex.ts";
import type { Budget } from "../patterns/run.ts";
import type { FactReader } from "./facts.ts";
import type { Conditions, OneOrMore, Rule } from "./rule.ts";
import type { Occasion, Subject } from "./subjects.ts";

/** What a test may use beside its subject. */
export interface Context extends Occasion {
  readonly budget: Budget;
  readonly facts: FactReader;
  /** The way from the project's root to the folder of the rule's settings file. */
  readonly base: string;
  /** All the rules in force. */
  readonly rules: readonly Rule[];
}

/** Captures count as `true`. `undefined` means that a fact is lacking, so that it cannot be told. */
export type Result = boolean | Captures | undefined;

/** One condition, compiled. */
export type Test = (subject: Subject, context: Context) => Result;

/** Where a condition stands. */
export interface Within {
  readonly isException: boolean;
  /** The `command` beside it, and that of the set of conditions around its own. */
  readonly command: OneOrMore<string> | undefined;
  readonly ruleCommand: OneOrMore<string> | undefined;
  /** Compiles a set of conditions that stands inside this one. */
  readonly compile: (conditions: Conditions) => Test;
}
