import type { Effect, RunEffect } from "../effects/effect.ts";
import { relative } from "../paths/path.ts";
import { wordGlob } from "../patterns/glob.ts";
import { isInProject } from "../workspace/places.ts";
import type { FactReader } from "./facts.ts";
import { listOf, type OneOrMore } from "./rule.ts";
import type { Test } from "./test.ts";

export function branchTest(written: OneOrMore<string>): Test {
  const globs = listOf(written).map(wordGlob);
  return ({ effect, folder, file }, { effects, workspace, cwd, facts, budget }) => {
    // A file outside the project goes by the branch that the agent is on.
    const isApart = folder.includes("…") || (file && !isInProject(folder, workspace));
    const branch = switchedTo(effect, folder, effects) ?? facts.peek("branch", isApart ? cwd : folder);
    return branch === undefined || branch.includes("…") ? undefined : globs.some((test) => test(branch, budget));
  };
}

/** The effects, with the current branch spelled out in each `git push` that leaves it implied or calls it `HEAD`. */
export async function withPushedBranch(effects: readonly Effect[], facts: FactReader): Promise<readonly Effect[]> {
  if (!effects.some(pushesCurrentBranch)) return effects;
  const spellOut = async (effect: Effect) => {
    if (!pushesCurrentBranch(effect)) return effect;
    const branch = switchedTo(effect, effect.cwd, effects) ?? (await facts.get("branch", effect.cwd));
    const [push = "", remote = "origin", ...refs] = effect.operands;
    return branch ? { ...effect, operands: [push, remote, branch, ...refs] } : effect;
  };
  return Promise.all(effects.map(spellOut));
}

function pushesCurrentBranch(effect: Effect): effect is RunEffect {
  if (!isGit(effect, "push")) return false;
  const refs = effect.operands.slice(2);
  return refs.length === 0 ? !effect.flags.includes("--tags") : refs.some((ref) => ref === "HEAD" || ref === "@");
}

/** The branch that an earlier command of the same call has checked out, as in `git switch -c fix && git commit`. */
function switchedTo(effect: Effect | undefined, folder: string, effects: readonly Effect[]): string | undefined {
  for (let at = effect ? effects.indexOf(effect) - 1 : -1; at >= 0; at--) {
    const run = effects[at];
    if (!run || !(isGit(run, "switch") || isGit(run, "checkout"))) continue;
    if (relative(run.cwd, folder, true) === undefined && relative(folder, run.cwd, true) === undefined) continue;
    const words = run.argv.slice(run.argv.indexOf(run.operands[0] ?? "")).flatMap((word) => word.split("="));
    const flag = words.findIndex((word) => CREATES.test(word));
    if (flag > 0) return words[flag + 1];
    // With `--`, which is also implied by a path, git restores files and stays on its branch.
    if (!run.flags.includes("--")) return run.argv.includes("-") ? "…" : run.operands[1];
  }
  return undefined;
}

/** `git switch -c fix` changes no file, unless it also names where to start. */
export const onlyMakesBranch = (run: RunEffect): boolean =>
  (isGit(run, "switch") || isGit(run, "checkout")) && CREATES.test(run.argv.at(-2) ?? "");

const CREATES = /^(?:-q?[bBcC]|--(?:force-)?create|--orphan)$/;

const isGit = (effect: Effect, subcommand: string): effect is RunEffect =>
  effect.kind === "run" && effect.program === "git" && effect.operands[0] === subcommand && !effect.remote;
