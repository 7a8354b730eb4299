/** What is certain at one point of a script: the runs that succeeded, by index, and the paths that do not exist. */
type Known = readonly (number | string)[];

/** What is certain if the last command succeeded, and if it failed. A case that cannot happen is absent. */
export interface Outcome {
  readonly ok?: Known | undefined;
  readonly failed?: Known | undefined;
}

/** Forgetting older entries keeps the work on a long chain of commands linear. */
const MAX_KNOWN = 48;

export const plus = (known: Known | undefined, ...more: Known): Known | undefined =>
  known?.concat(more.filter((entry) => !known.includes(entry))).slice(-MAX_KNOWN);

const common = (a: Known | undefined, b: Known | undefined) =>
  a && b && a !== b ? a.filter((entry) => b.includes(entry)) : (a ?? b);

/** The outcome when either of two ways was taken. */
export const oneOf = (a: Outcome, b: Outcome): Outcome => ({
  ok: common(a.ok, b.ok),
  failed: common(a.failed, b.failed),
});

/** Follows exit statuses through a script, to tell whose success a later command or the whole call depends on. */
export class Flow {
  outcome: Outcome = { ok: [] };
  /** The outcome of the command before the current one. */
  last: Outcome = {};
  /** The outcome of the latest `$(…)`, which an assignment passes on as its own. */
  substituted: Outcome | undefined;
  /** The options of `set` that are on, by their long names. */
  options: readonly string[] = [];
  /** Whether a condition is being followed, in which `errexit` does nothing. */
  tested = false;
  #exits: Outcome = {};
  #returns: Outcome = {};

  /** What is certain whatever the last status was. It is absent in code that cannot be reached. */
  get known(): Known | undefined {
    return common(this.outcome.ok, this.outcome.failed);
  }

  /** Carries on with a status that says nothing about what came before. */
  reset(known = this.known): void {
    this.outcome = { ok: known, failed: known };
  }

  leave(how: "exit" | "return", outcome: Outcome): void {
    if (how === "exit") this.#exits = oneOf(this.#exits, outcome);
    else this.#returns = oneOf(this.#returns, outcome);
    this.outcome = {};
  }

  /** Under `set -e`, ends the shell if the last command failed. */
  exitOnFailure(): void {
    if (this.tested || !this.options.includes("errexit")) return;
    const { ok, failed } = this.outcome;
    this.leave("exit", { failed });
    this.outcome = { ok };
  }

  condition<Result>(step: () => Result): Result {
    const { tested } = this;
    this.tested = true;
    const result = step();
    this.tested = tested;
    return result;
  }

  inFunction<Result>(step: () => Result): Result {
    const outer = this.#returns;
    this.#returns = {};
    const result = step();
    this.outcome = oneOf(this.outcome, this.#returns);
    this.#returns = outer;
    return result;
  }

  /** Follows a subshell, which its own `exit` ends and whose options end with it. */
  inSubshell<Result>(step: () => Result): Result {
    const { options, tested } = this;
    const outer = this.#exits;
    this.#exits = {};
    const result = this.inFunction(step);
    this.outcome = oneOf(this.outcome, this.#exits);
    this.#exits = outer;
    this.options = options;
    this.tested = tested;
    return result;
  }

  /** Follows something whose status nobody waits for. */
  aside<Result>(step: () => Result): Result {
    const { outcome } = this;
    const result = this.inSubshell(step);
    this.substituted = this.outcome;
    this.outcome = outcome;
    return result;
  }

  /** Follows the command after `&&` or `||`, which runs in only one case. After anything else it always runs. */
  after(operator: string | undefined, step: () => string): string {
    if (operator !== "&&" && operator !== "||") return step();
    const { ok, failed } = this.outcome;
    this.outcome = operator === "&&" ? { ok } : { failed };
    const output = step();
    this.outcome = oneOf(this.outcome, operator === "&&" ? { failed } : { ok });
    return output;
  }

  /** Follows alternatives, of which one happens. */
  alternatives(steps: readonly (() => string)[]): string {
    const start = this.outcome;
    let end: Outcome = {};
    let output = "";
    for (const step of steps) {
      this.outcome = start;
      output += step();
      end = oneOf(end, this.outcome);
    }
    this.outcome = end;
    return output;
  }
}
