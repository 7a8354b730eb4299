import type { RunEffect } from "../effects/effect.ts";
import { type AttemptOutcome, FactReader } from "../rules/facts.ts";
import { newBudget } from "../rules/find.ts";
import { changedPaths } from "../rules/paths.ts";
import { effectsAfter, findRequired, type RequiredCall, requiredCalls } from "../rules/requirements.ts";
import { listOf } from "../rules/rule.ts";
import { type Call, type Decision, surroundings } from "./decide.ts";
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
  /** Whether a program that may write any file runs after it, other than one that is itself required. */
  readonly isFollowedByProgram: boolean;
  /** The files that the call is known to change before it, and after it. */
  readonly changedBefore: readonly string[];
  readonly changedAfter: readonly string[];
}

/** The attempts that a decided call makes at meeting the policy's requirements. */
export async function attemptsIn({ cwd, input }: Call, { effects }: Decision, policy: Policy): Promise<Attempt[]> {
  const found: { call: RequiredCall; index: number; root: string }[] = [];
  const shared = { on: "call" as const, input, effects, budget: newBudget(), facts: new FactReader({}, policy.files) };
  for (const { definition, folder: base } of policy.rules) {
    for (const call of listOf(definition.requires).flatMap((requirement) => requiredCalls(requirement, base))) {
      const context = { ...(await surroundings(policy, cwd)), ...shared, base };
      for (const place of await findRequired(call, context)) found.push({ call, ...place });
    }
  }

  const sourceAt = (index: number) => (effects[index]?.kind === "run" ? effects[index].source : undefined);
  const required = new Set(found.map(({ index }) => sourceAt(index)));
  const isProven = ({ index }: { index: number }) => effects[index]?.kind !== "run" || effects[index].proven === true;
  // Of several tries in one call, the last that is proven counts.
  const best = new Map([...found, ...found.filter(isProven)].map((one) => [`${one.call.key} ${one.root}`, one]));
  return [...best].map(([key, { call, index, root }]) => {
    const later = call.on === "bash" ? effectsAfter(index, effects) : [];
    // A wrapper and the command that it wraps have one source.
    const runs = later.filter(
      (effect): effect is RunEffect => effect.kind === "run" && effect.source !== sourceAt(index),
    );
    return {
      key,
      root,
      expires: call.expires,
      proven: isProven({ index }),
      isLast: runs.length === 0,
      isFollowedByProgram: runs.some((run) => run.opaque && !required.has(run.source)),
      changedBefore: changedPaths(effects.slice(0, index)),
      changedAfter: changedPaths(later),
    };
  });
}

/** What a call's end says about one of its attempts. Only `failed` takes back an earlier pass. */
export function outcomeOf({ proven, isLast }: Attempt, call: "passed" | "failed" | "running"): AttemptOutcome {
  if (!proven) return "hidden";
  return call === "failed" && !isLast ? "unclear" : call;
}
