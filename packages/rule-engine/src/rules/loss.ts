import type { Effect, GitDiscard, PathEffect, RunEffect } from "../effects/effect.ts";
import { type Place, placeOf } from "../workspace/places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { listOf, type OneOrMore } from "./rule.ts";
import type { Test } from "./test.ts";

/**
 * What a call can destroy that git cannot give back:
 * - `work`: uncommitted or untracked files that the agent did not make in this session
 * - `bulk`: such files, reached through a folder, a wildcard or `find`
 * - `secrets` and `database`: such a file with that content
 * - `commits`: commits or stash entries that are nowhere else, or a part of a `.git` folder
 * - `agent-work`: what the agent itself made in this session
 * - `unsavable`: any of these, when no whole copy can be kept
 */
export const LOSS_KINDS = ["work", "bulk", "secrets", "database", "commits", "agent-work", "unsavable"] as const;
export type LossKind = (typeof LOSS_KINDS)[number];

export function lossTest(wanted: OneOrMore<LossKind | "anything">): Test {
  const isWanted = (kind: string) => listOf(wanted).some((word) => word === kind || word === "anything");
  return ({ effect }, { facts, effects, workspace }) =>
    effect && isDestructive(effect, workspace) ? facts.peek("loss", effect, effects, workspace)?.some(isWanted) : false;
}

export function ifEmptyTest(places: OneOrMore<Place>): Test {
  return ({ file }, { workspace }) => {
    const instead = file?.ifEmpty;
    const place = instead && placeOf(instead, workspace);
    // `"$DIR/node_modules"` would be `/node_modules`, which is not there.
    return listOf(places).some((wanted) => wanted === place) && (place !== "outside" || Boolean(instead?.existing));
  };
}

/** Whether git and the disk must be asked. It looks at nothing but the effects, and is false for most calls. */
export function mayLose(effect: Effect, effects: readonly Effect[], workspace: Workspace): boolean {
  if (!isDestructive(effect, workspace)) return false;
  if (effect.kind !== "write" && effect.kind !== "delete") return true;
  if (movedInto(effect, effects).length > 0) return true;
  const { kind, change, certainty, existing, recursive, selected, from } = effect;
  const place = placeOf(effect, workspace);
  if (place === "temp" || change === "discard") return change === "discard";
  // `existing` misses a link that leads nowhere, and a path that only `sudo` may look at.
  if (kind === "delete") return certainty === "exact" || Boolean(selected) || recursive || place !== "outside";
  if (certainty !== "exact") return true;
  return existing?.kind === "dir" ? Boolean(from) || recursive : existing?.kind === "file" && existing.size > 0;
}

/** Stands in for git and the disk. What exists to destroy is taken to lose work, and what mostly does not is not. */
export function assumedLoss(effect: Effect, effects: readonly Effect[], workspace: Workspace): LossKind[] {
  if (!mayLose(effect, effects, workspace)) return [];
  // An overwrite whose names are not known is only saved.
  if (effect.kind === "write" && effect.change === "overwrite" && !effect.selected) {
    if (effect.certainty !== "exact" || (effect.existing?.kind === "dir" && !effect.from)) return [];
  }
  if (effect.kind !== "run") return "real" in effect && (effect.existing || effect.recursive) ? ["work"] : [];
  const { content = [], refs = [], stash, checkouts } = discardsOf(effect) ?? {};
  // Moving a branch, updating submodules and removing a clean worktree are routine.
  const isRoutine = checkouts ? !content.includes("unstaged") : effect.operands[0] === "submodule";
  return !isRoutine && (content.length > 0 || stash || refs.some(({ to }) => !to)) ? ["work", "commits"] : [];
}

/** The paths that the call has moved to, or below, the one that it then deletes or overwrites. */
export function movedInto(effect: PathEffect, effects: readonly Effect[]): string[] {
  const folder = `${effect.real}/`;
  const moved = new Set<string>();
  const arrived: string[] = [];
  for (const earlier of effects) {
    if (earlier === effect) break;
    if (earlier.kind === "delete" && earlier.change === "move") moved.add(earlier.real);
    if (earlier.kind !== "write" || !earlier.from) continue;
    if (earlier.real === effect.real || (effect.kind === "delete" && earlier.real.startsWith(folder)))
      arrived.push(...earlier.from);
  }
  return arrived.filter((path) => moved.has(path));
}

/** What a git command throws away. A tool that rewrites history replaces every ref, and resets the files. */
export function discardsOf({ program, operands, flags, discards }: RunEffect): GitDiscard | undefined {
  const name = program === "git" ? operands[0] : program.replace(/^git-/, "");
  if (name === "push" && flags.includes("--delete")) {
    const [, remote, first = "…", ...more] = operands;
    return {
      refs: [first, ...more].map((branch) => ({
        name: `refs/remotes/${remote}/${branch.replace(/^(?:\+?:)?(?:refs\/heads\/)?/, "")}`,
      })),
    };
  }
  const rewrites = name === "filter-repo" || name === "filter-branch" || name === "bfg";
  if (!rewrites || flags.some((flag) => /^--(?:analyze|dry-run|help|version)$/.test(flag))) return discards;
  return { refs: [{ name: "refs/" }], content: ["unstaged", "staged"] };
}

export const isTemporary = (real: string, workspace: Workspace): boolean =>
  placeOf({ kind: "read", path: real, real, certainty: "exact", recursive: false, contents: true }, workspace) ===
  "temp";

function isDestructive(effect: Effect, workspace: Workspace): boolean {
  if (effect.kind === "run") {
    const { content = [], refs, stash, checkouts } = discardsOf(effect) ?? {};
    const isScratch = () =>
      effect.operands[0] !== "push" && effect.cwd.includes("…") && isTemporary(effect.cwd, workspace);
    return Boolean(content.some((kind) => kind !== "staged") || refs || stash || checkouts) && !isScratch();
  }
  if (effect.kind !== "write" && effect.kind !== "delete") return false;
  const { change, real, remote, filter } = effect;
  if (change === "remove") return !remote && !filter?.empty;
  return change === "overwrite" ? !remote : change === "discard" && !real.startsWith("…");
}
