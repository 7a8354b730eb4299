import type { PathEffect } from "../effects/effect.ts";
import { attemptsIn, outcomeOf } from "../policy/attempts.ts";
import type { Call, Decision, Ruling } from "../policy/decide.ts";
import type { Policy } from "../policy/policy.ts";
import type { AttemptOutcome, Facts, Versions } from "../rules/facts.ts";
import { changesIn } from "../rules/paths.ts";
import { isInProject } from "../workspace/places.ts";

/**
 * A session's history, worked out from its calls alone and kept in memory. Examples and past transcripts have no disk
 * to look at, so a change counts only if a call's effects show it.
 */
export class RecordedSession {
  readonly #policy: Policy;
  /** Each change in order. A pass remembers how long this list was. */
  readonly #changes: string[] = [];
  readonly #changed = new Map<string, Versions>();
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
    changed: async () => [...this.#changed.keys()],
    versions: async (path) => this.#changed.get(path),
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

  /** A summary may have lost the messages of `once` rules. */
  compacted(): void {
    this.#fired.clear();
  }

  /**
   * Notes a call that ran. `old` is the text that its file had, if it was there. The function that it returns notes
   * the end of a call that was still running.
   */
  async ran(call: Call, decision: Decision, end: End, old?: string): Promise<(end: End) => void> {
    const inProject = (path: string) => isInProject(path, decision.workspace);
    for (const change of changesIn(decision.effects).filter(({ real }) => inProject(real))) {
      this.#changes.push(change.real);
      this.#changed.set(change.real, versionsAfter(change, this.#changed.get(change.real), old));
    }
    const count = this.#changes.length;
    const attempts = await attemptsIn(call, decision, this.#policy);
    const note = (end: End) => {
      for (const attempt of attempts) {
        const outcome = outcomeOf(attempt, end);
        const now = count - attempt.changedAfter.filter(inProject).length;
        const before = outcome === "failed" ? undefined : this.#attempts.get(attempt.key)?.passedAt;
        this.#attempts.set(attempt.key, { outcome, passedAt: outcome === "passed" ? now : before });
      }
    };
    note(end);
    return note;
  }
}

type End = Parameters<typeof outcomeOf>[1];

/** Of a file that is only edited, no more is known than the parts that the edits name. */
function versionsAfter(effect: PathEffect, known: Versions | undefined, old: string | undefined): Versions {
  const { kind, change, content = "", replaced = "" } = effect;
  const isNew = old === undefined && change !== "edit";
  const { before, after, ...last } = known ?? {
    before: old ?? "",
    after: old ?? "",
    change: isNew ? "create" : "edit",
  };
  if (kind === "delete") return { before, after: "", change: "remove" };
  const soFar = last.change === "create" ? "create" : "edit";
  if (change === "overwrite") return { before, after: content, change: soFar };
  return replaced && after.includes(replaced)
    ? { before, after: after.replace(replaced, () => content), change: soFar }
    : { before: `${before}\n${replaced}`, after: `${after}\n${content}`, change: soFar };
}
