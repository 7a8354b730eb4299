import { attemptsIn, outcomeOf } from "../policy/attempts.ts";
import type { Call, Decision, Ruling } from "../policy/decide.ts";
import type { Policy } from "../policy/policy.ts";
import type { AttemptOutcome, Facts } from "../rules/facts.ts";
import { changedPaths } from "../rules/paths.ts";
import { isInProject } from "../workspace/places.ts";

/**
 * A session's history, worked out from its calls alone and kept in memory. Examples and past transcripts have no disk
 * to look at, so a change counts only if a call's effects show it.
 */
export class RecordedSession {
  readonly #policy: Policy;
  /** Each change in order. A pass remembers how long this list was. */
  readonly #changes: string[] = [];
  readonly #changed = new Set<string>();
  readonly #attempts = new Map<string, { outcome: AttemptOutcome; passedAt: number | undefined }>();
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
      const { outcome = "none", passedAt } = this.#attempts.get(key) ?? {};
      return { outcome, changedSince: passedAt === undefined ? undefined : async () => this.#changes.slice(passedAt) };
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

  /** Notes a call that ran. */
  async ran(call: Call, decision: Decision, end: "passed" | "failed" | "running"): Promise<void> {
    const inProject = (paths: readonly string[]) => paths.filter((path) => isInProject(path, decision.workspace));
    for (const path of inProject(changedPaths(decision.effects))) {
      this.#changes.push(path);
      this.#changed.add(path);
    }
    for (const attempt of await attemptsIn(call, decision, this.#policy)) {
      const outcome = outcomeOf(attempt, end);
      const now = this.#changes.length - inProject(attempt.changedAfter).length;
      const before = outcome === "failed" ? undefined : this.#attempts.get(attempt.key)?.passedAt;
      this.#attempts.set(attempt.key, { outcome, passedAt: outcome === "passed" ? now : before });
    }
  }
}
