import { type Answer, type HookContext, tellUser } from "@reflexkit/hook-sdk";
import { StoreError } from "@reflexkit/session-store";
import { writerOf } from "./activity/log.ts";
import { stateNotice } from "./notices.ts";
import { createOpener, type Place, type Project } from "./project.ts";

export type NodeFeatures = typeof import("./node.ts");

export interface GuardOptions {
  /** Gives the rules in force and the store. By default it reads the user's and the project's `reflex.json`. */
  open?: (place: Place) => Promise<Project>;
  /** `() => import("@reflexkit/guard/node")`. Without it the guard has no git, and takes the careful side. */
  node?: () => Promise<NodeFeatures>;
  /** How often a turn's stop may be blocked in all (by default 3), and how often something else has blocked it. */
  rounds?: (project: Project, sessionId: string) => Promise<{ limit: number; spent: number }>;
  /** Takes the messages that wait for the agent about files it has edited. They go with its next tool call. */
  messages?: (project: Project, sessionId: string) => Promise<string[]>;
}

/** What the features of the guard work with while they handle one event. */
export interface Run {
  project: Project;
  context: HookContext;
  sessionId: string;
  /** Rejects where there is no Node. */
  node(): Promise<NodeFeatures>;
  /** Where a fallback waits, throws if `node` was wanted, so that Node takes the event. Call it before any write. */
  yieldToNode(): Promise<void>;
  /** Waits for work on the state. A decision stands whatever becomes of that, so a failure is only told to the user. */
  withState<Result>(work: Promise<Result>): Promise<Result | undefined>;
  /** Adds a line for the user. */
  tell(line: string | undefined): void;
  /** The lines so far, as answers. */
  lines(): Extract<Answer, { kind: "tellUser" }>[];
}

const openByDefault = createOpener();

export const openProject = ({ open = openByDefault }: GuardOptions, place: Place): Promise<Project> => open(place);

export function createRun(options: GuardOptions, project: Project, sessionId: string, context: HookContext): Run {
  const lines: string[] = [];
  const tell = (line: string | undefined) => void (line && lines.push(line));
  let missing: Error | undefined;
  const withoutNode = async () => {
    missing = new Error("This needs Node");
    throw missing;
  };
  const withState: Run["withState"] = (work) =>
    work.catch(async (error: unknown) => {
      const fault = error instanceof StoreError ? error : new StoreError("io", `State was not saved: ${error}`);
      tell(await stateNotice(project, sessionId, fault));
      return undefined;
    });
  return {
    project,
    context,
    sessionId,
    node: options.node ?? withoutNode,
    async yieldToNode() {
      if (!missing || !context.hasFallback) return;
      // Node reads the activity from disk, and reports a fault of the store itself.
      await writerOf(project.store, sessionId)
        .flush()
        .catch(() => {});
      throw missing;
    },
    withState,
    tell,
    lines: () => lines.map(tellUser),
  };
}

export const startRun = async (options: GuardOptions, sessionId: string, context: HookContext): Promise<Run> =>
  createRun(options, await openProject(options, context), sessionId, context);
