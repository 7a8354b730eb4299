import { assumedLoss, type Decision, type Effect, type Facts, mayLose, type Workspace } from "@reflexkit/rule-engine";
import type { Project } from "../project.ts";
import type { NodeFeatures } from "../run.ts";
import type { Assessment } from "./assessment.ts";

/** A guard's `Run` is one. Without a session, no file counts as the agent's own. */
export interface LossSource {
  project: Project;
  sessionId?: string;
  node(): Promise<Pick<NodeFeatures, "assess">>;
}

/** Looks at git and the disk at most once for a call, and not at all if none of its effects can lose anything. */
export function watchLoss(source: LossSource) {
  let assessing: Promise<Assessment | undefined> | undefined;
  const assess = (effects: readonly Effect[], workspace: Workspace) => {
    assessing ??= source.node().then(
      (node) => node.assess(source, effects, workspace),
      () => undefined,
    );
    return assessing;
  };

  const fact: NonNullable<Facts["loss"]> = async (effect, effects, workspace) => {
    if (!mayLose(effect, effects, workspace)) return [];
    const assessment = await assess(effects, workspace);
    return assessment?.kindsOf(effects.indexOf(effect)) ?? assumedLoss(effect, effects, workspace);
  };

  return {
    /** To pass to `decide` as `loss`. */
    fact,
    /** What a call that is not rejected would lose, whether or not a rule has asked. */
    async of({ action, effects, workspace }: Decision): Promise<Assessment | undefined> {
      const isNeeded = action !== "reject" && effects.some((effect) => mayLose(effect, effects, workspace));
      return isNeeded ? assess(effects, workspace) : undefined;
    },
  };
}
