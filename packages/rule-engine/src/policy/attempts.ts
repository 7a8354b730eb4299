import { FactReader } from "../rules/facts.ts";
import { newBudget } from "../rules/find.ts";
import { changedPaths } from "../rules/paths.ts";
import { findRequired, requiredCalls } from "../rules/requirements.ts";
import { listOf } from "../rules/rule.ts";
import { type Decision, surroundings } from "./decide.ts";
import type { Policy } from "./policy.ts";

/** A part of a call that some rule requires. Whoever keeps the session's history records what becomes of it. */
export interface Attempt {
  /** What the `lastAttempt` fact is asked about. */
  readonly key: string;
  /** The root of the checkout that it runs in. */
  readonly root: string;
  /** Whether a later change makes it due again. */
  readonly expires: boolean;
  /** Whether the success of the call proves its success. */
  readonly proven: boolean;
  /** Whether nothing runs after it, so that a failure of the call is taken for its own. */
  readonly isLast: boolean;
  /** The files that the call is known to change before it, and after it. */
  readonly changedBefore: readonly string[];
  readonly changedAfter: readonly string[];
}

/** The attempts that a decided call makes at meeting the policy's requirements. */
export async function attemptsIn({ effects }: Decision, policy: Policy, cwd?: string): Promise<Attempt[]> {
  const attempts = new Map<string, Attempt>();
  for (const { definition, folder: base } of policy.rules) {
    for (const call of listOf(definition.requires).flatMap((requirement) => requiredCalls(requirement, base))) {
      const facts = new FactReader({}, policy.files);
      const context = {
        ...(await surroundings(policy, cwd)),
        on: "call" as const,
        effects,
        budget: newBudget(),
        facts,
        base,
      };
      for (const { index, root } of await findRequired(call, context)) {
        const key = `${call.key} ${root}`;
        const effect = effects[index];
        const run = effect?.kind === "read" ? effects[effect.run ?? -1] : effect;
        const proven = run?.kind !== "run" || call.on === "read" || run.proven === true;
        if (attempts.get(key)?.proven && !proven) continue;
        const later = effects.slice(index + 1).filter((other) => !("run" in other && other.run === index));
        attempts.set(key, {
          key,
          root,
          expires: call.expires,
          proven,
          isLast: later.every((other) => other.kind !== "run" || (run?.kind === "run" && other.source === run.source)),
          changedBefore: changedPaths(effects.slice(0, index)),
          changedAfter: call.on === "bash" ? changedPaths(later) : [],
        });
      }
    }
  }
  return [...attempts.values()];
}

/** What a call's end says about one of its attempts. It gives nothing when the pass before it should stand. */
export function outcomeOf(
  { proven, isLast }: Pick<Attempt, "proven" | "isLast">,
  call: "passed" | "failed" | "running",
  hadPassed: boolean,
): "passed" | "failed" | "hidden" | "running" | undefined {
  if (proven && (call === "passed" || (call === "failed" && isLast))) return call;
  // In `npm test && git commit`, it may be the commit that failed.
  return hadPassed ? undefined : proven ? call : "hidden";
}
