import { attemptsIn, outcomeOf } from "../policy/attempts.ts";
import type { Call, Decision, Ruling } from "../policy/decide.ts";
import type { Policy } from "../policy/policy.ts";
import type { Facts } from "../rules/facts.ts";
import { changedPaths } from "../rules/paths.ts";
import { isInProject } from "../workspace/places.ts";

type Outcome = "passed" | "failed" | "hidden" | "running";

/**
 * A session's history, worked out from its calls alone and kept in memory. Examples and past transcripts have no disk
 * to look at, so a change counts only if a call's effects show it.
 */
export class ImaginedSession {
  readonly #policy: Policy;
  /** Each change in order. An attempt remembers how long this list was. */
  readonly #changes: string[] = [];
  readonly #changed = new Set<string>();
  readonly #attempts = new Map<string, { outcome: Outcome; changesBefore: number }>();
  readonly #fired = new Set<string>();
  #prompt = "";
  #changesBeforeTurn = 0;

  constructor(policy: Policy) {
    this.#policy = policy;
  }

  /** To pass to `decide` and `decideTurn`. */
  readonly facts: Facts = {
    prompt: async () => this.#prompt,
    changed: async () => [...this.#changed],
    hasFired: async (rule) => this.#fired.has(rule),
    lastAttempt: async (key) => {
      const last = this.#attempts.get(key);
      if (last?.outcome !== "passed") return { outcome: last?.outcome ?? "none" };
      return { outcome: "passed", changedSince: async () => this.#changes.slice(last.changesBefore) };
    },
  };

  /** Stop rules apply only when this is so. */
  get hasChangedInTurn(): boolean {
    return this.#changes.length > this.#changesBeforeTurn;
  }

  prompted(text: string): void {
    this.#prompt = text;
    this.#changesBeforeTurn = this.#changes.length;
  }

  ruled({ matches }: Ruling): void {
    for (const { rule } of matches) this.#fired.add(rule);
  }

  compacted(): void {
    this.#fired.clear();
  }

  /** Notes a call that ran. */
  async ran(call: Call, decision: Decision, outcome: Exclude<Outcome, "hidden"> = "passed"): Promise<void> {
    const inProject = (paths: readonly string[]) => paths.filter((path) => isInProject(path, decision.workspace));
    for (const path of inProject(changedPaths(decision.effects))) {
      this.#changes.push(path);
      this.#changed.add(path);
    }
    for (const attempt of await attemptsIn(decision, this.#policy, call.cwd)) {
      const next = outcomeOf(attempt, outcome, this.#attempts.get(attempt.key)?.outcome === "passed");
      const changesBefore = this.#changes.length - inProject(attempt.changedAfter).length;
      if (next) this.#attempts.set(attempt.key, { outcome: next, changesBefore });
    }
  }
}
