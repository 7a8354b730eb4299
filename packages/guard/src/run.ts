import type { HookContext } from "@reflexkit/hook-sdk";
import { createOpener, type Place, type Project } from "./project.ts";

export type NodeFeatures = typeof import("./node.ts");

export interface GuardOptions {
  /** Gives the rules in force and the store. By default it reads the user's and the project's `reflex.json`. */
  open?: (place: Place) => Promise<Project>;
  /** `() => import("@reflexkit/guard/node")`. Without it the guard has no git, and takes the careful side. */
  node?: () => Promise<NodeFeatures>;
}

/** What the features of the guard work with while they handle one event. */
export interface Run {
  project: Project;
  context: HookContext;
  sessionId: string;
  /** Rejects where there is no Node. */
  node(): Promise<NodeFeatures>;
  /** Inside the agent's process, throws if `node` was wanted, so that Node takes the event. Call it before any write. */
  yieldToNode(): void;
}

const openByDefault = createOpener({ extend: () => ({}) });

export async function startRun(options: GuardOptions, sessionId: string, context: HookContext): Promise<Run> {
  let missing: Error | undefined;
  const withoutNode = async () => {
    missing = new Error("This needs Node");
    throw missing;
  };
  return {
    project: await (options.open ?? openByDefault)(context),
    context,
    sessionId,
    node: options.node ?? withoutNode,
    yieldToNode() {
      if (missing && context.inProcess) throw missing;
    },
  };
}
