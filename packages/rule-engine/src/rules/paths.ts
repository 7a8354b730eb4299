import type { Effect, PathEffect } from "../effects/effect.ts";
import { resolve } from "../paths/path.ts";
import { pathGlobs } from "../patterns/path-glob.ts";
import { spend } from "../patterns/run.ts";
import { spell } from "../workspace/places.ts";
import { listOf, type OneOrMore } from "./rule.ts";
import type { Context, Test } from "./test.ts";

export function pathTest(written: OneOrMore<string>, isException: boolean): Test {
  const globs = listOf(written).flatMap(pathGlobs);
  return ({ paths, coversContents }, { budget }) => {
    // An exception for one file does not excuse deleting the folder around it.
    const reachesInto = coversContents === true && !isException;
    return (paths?.() ?? []).some((spellings) => {
      spend(budget, globs.length);
      return globs.some(
        (glob) => glob.matches(spellings, budget) || (reachesInto && glob.leadsThrough(spellings, budget)),
      );
    });
  };
}

/** A test of an absolute path against globs. */
export function pathFilter(written: OneOrMore<string>): (path: string, context: Context) => boolean {
  const globs = listOf(written).flatMap(pathGlobs);
  return (path, { workspace, base, budget }) => {
    const spellings = spell(path, workspace, base);
    return globs.some((glob) => glob.matches(spellings, budget));
  };
}

/** `.` is the project's root alone. As a glob it would match every folder in the project. */
export function cwdTest(written: OneOrMore<string>): Test {
  const isBelow = pathFilter(listOf(written).filter((glob) => !isRoot(glob)));
  const allowsRoot = listOf(written).some(isRoot);
  return ({ run }, context) => {
    if (!run) return false;
    const { workspace, base } = context;
    if (allowsRoot && workspace.roots.some((root) => resolve(root, base) === run.cwd)) return true;
    return isBelow(run.cwd, context) || (run.cwd.includes("…") ? undefined : false);
  };
}

export const presentTest =
  (paths: OneOrMore<string>): Test =>
  (_, { facts, workspace, base }) => {
    const found = listOf(paths).map((path) => facts.peek("present", resolve(resolve(workspace.root, base), path)));
    return found.includes(true) || (found.includes(undefined) ? undefined : false);
  };

const isRoot = (glob: string) => /^\.\/?$/.test(glob);

/** The effects that change a file's content. */
export const changesIn = (effects: readonly Effect[]): PathEffect[] => effects.filter(isChange);

export const changedPaths = (effects: readonly Effect[]): string[] => changesIn(effects).map(({ real }) => real);

const isChange = (effect: Effect): effect is PathEffect =>
  (effect.kind === "write" || effect.kind === "delete") && effect.change !== "metadata";
