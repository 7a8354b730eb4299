import { type Effect, mayLose, type Workspace } from "@reflexkit/rule-engine";
import { type DroppedRef, findLosses, type Loss, type LostFile, type Threat } from "@reflexkit/worktree/loss";
import { isRefKept, keptFiles } from "./earlier-steps.ts";
import { gitThreats, pathThreats, type Threats } from "./threats.ts";

/** One effect's share of the loss. */
export interface Part {
  effect: Effect;
  losses: Loss[];
  /** Without what an earlier step of the call keeps, and what only a guess at an unknown name would take. */
  files: LostFile[];
  refs: DroppedRef[];
  unknown: string | undefined;
}

/** By the position of each effect that may lose something. */
export async function partsOf(effects: readonly Effect[], workspace: Workspace): Promise<Map<number, Part>> {
  const planned = new Map<number, Threats & { effect: Effect }>();
  for (const [position, effect] of effects.entries()) {
    if (!mayLose(effect, effects, workspace)) continue;
    try {
      if (effect.kind === "run") planned.set(position, { effect, ...gitThreats(effect, effects, workspace) });
      else if ("change" in effect && effect.change !== "discard")
        planned.set(position, { effect, ...pathThreats(effect, effects, workspace) });
    } catch (error) {
      planned.set(position, { effect, threats: [], unknown: (error as Error).message });
    }
  }
  const threats = [...planned.values()].flatMap((plan) => plan.threats);
  const results = await findLosses(threats, [workspace.home, ...workspace.roots]);

  const parts = new Map<number, Part>();
  for (const [position, { effect, threats: own, unknown }] of planned) {
    const found = results.splice(0, own.length);
    const losses = found.filter((result): result is Loss => !(result instanceof Error));
    const isGuess = isMereGuess(effect, own, workspace);
    const isKept = keptFiles(effect, effects);
    // The others are saved, but are not worth a word: a link has no content, and git can make a conflict again.
    const counts = (file: LostFile) =>
      file.stats.isFile() && file.state !== "conflicted" && !file.minor && !isKept(file);
    const isCutShort = losses.some(({ truncated, files }) => truncated && files.length === 0);
    const [error] = found.flatMap((result) => (result instanceof Error ? result.message : (result.unreadable ?? [])));
    const failure = isCutShort ? "it has too many files" : error;
    const isLost = (ref: DroppedRef) => effect.kind === "run" && !isRefKept(ref, effect, effects);
    parts.set(position, {
      effect,
      losses,
      files: isGuess ? [] : losses.flatMap(({ files }) => files.filter(counts)),
      refs: losses.flatMap(({ refs }) => refs.filter((ref) => ref.commits > 0 && !ref.merged && isLost(ref))),
      unknown: isGuess ? undefined : (unknown ?? failure),
    });
  }
  return parts;
}

/** Which files `rm "logs/$name"` and `tar -x` go for is not known. Those that they may go for are only saved. */
function isMereGuess(effect: Effect, threats: readonly Threat[], { roots }: Workspace): boolean {
  if (effect.kind === "write" && !effect.selected)
    return threats.length > 0 && threats.every((threat) => threat.kind !== "git" && threat.uncertain);
  if (effect.kind !== "delete" || effect.certainty === "exact") return false;
  const isInProject = roots.some((root) => effect.real.startsWith(`${root}/`));
  return effect.real.startsWith("…") || (isInProject && !effect.selected && !effect.ifEmpty?.existing);
}
