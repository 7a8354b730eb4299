import type { RunEffect } from "../effects/effect.ts";
import { type AttemptOutcome, FactReader } from "../rules/facts.ts";
import { newBudget } from "../rules/find.ts";
import { changedPaths } from "../rules/paths.ts";
import { allRequired, changesBy, effectsAfter, sourceOf } from "../rules/requirements.ts";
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
  /** Whether it is its failure that is required. */
  readonly fails: boolean;
  /** Whether the call is known to change no tracked file, so that one that changes meanwhile is someone else's work. */
  readonly readOnly: boolean;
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

/** How formatters and compilers are told only to look. */
const CHECK_FLAGS = ["--check", "--noEmit", "--dry-run"];

/** The attempts that a decided call makes at meeting the policy's requirements. */
export async function attemptsIn({ cwd, input }: Call, { effects }: Decision, policy: Policy): Promise<Attempt[]> {
  const { rules, files } = policy;
  const shared = { on: "call" as const, input, effects, rules, budget: newBudget(), facts: new FactReader({}, files) };
  const context = { ...(await surroundings(policy, cwd)), ...shared, base: "" };
  const found = await allRequired(context);
  const isProven = ({ index }: { index: number }) => effects[index]?.kind !== "run" || effects[index].proven === true;
  const writers = effects.filter((run): run is RunEffect => run.kind === "run" && run.opaque === true);
  const onlyChecks = writers.length > 0 && writers.every(({ argv }) => argv.some((word) => CHECK_FLAGS.includes(word)));
  // Of several tries in one call, the last that is proven counts.
  const best = new Map([...found, ...found.filter(isProven)].map((one) => [`${one.call.key} ${one.root}`, one]));
  const attempts = [...best].map(async ([key, { call, index, root }]) => {
    const later = call.on === "bash" ? effectsAfter(index, effects) : [];
    const { paths, writer } = await changesBy(later, context);
    return {
      key,
      root,
      expires: call.expires,
      fails: call.fails,
      readOnly: onlyChecks || (call.readOnly && writers.every(({ source }) => source === sourceOf(effects[index]))),
      proven: isProven({ index }),
      isLast: later.every((effect) => effect.kind !== "run" || effect.source === sourceOf(effects[index])),
      isFollowedByProgram: writer !== undefined,
      changedBefore: changedPaths(effects.slice(0, index)),
      changedAfter: paths,
    };
  });
  return Promise.all(attempts);
}

/** What a call's end says about one of its attempts. Only `failed` takes back an earlier pass. */
export function outcomeOf({ proven, isLast, fails }: Attempt, call: "passed" | "failed" | "running"): AttemptOutcome {
  if (!proven) return "hidden";
  if (fails && call !== "running") return call === "failed" && isLast ? "passed" : "unclear";
  return call === "failed" && !isLast ? "unclear" : call;
}
