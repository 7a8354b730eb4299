import type { Attempt, AttemptOutcome } from "@reflexkit/rule-engine";
import type { Snapshot } from "@reflexkit/worktree";
import type { Project } from "../project.ts";
import type { Run } from "../run.ts";
import { projectScope } from "../state.ts";

/** What last became of a required call. */
export interface AttemptRecord {
  outcome: AttemptOutcome;
  /** Its last success, unless it has failed since. */
  pass?: {
    root: string;
    /** When it started. Without a snapshot, changes are told by their times. */
    at: number;
    /** The files when it ended. */
    snapshot?: Snapshot;
    /** What had changed by then without its having seen it. */
    missed?: string[];
  };
}

/** A call that makes attempts, and has not been seen to end. */
export interface OpenCall {
  id: string;
  agent?: string;
  start: number;
  attempts: Attempt[];
  /** The background task in which it goes on. */
  task?: string;
}

/** What is reset by each prompt of the user's. */
export interface TurnRecord {
  prompt?: string;
  /** The files before the work that the next stop is judged by. */
  snapshot?: Snapshot;
  /** The agent has stopped, or was interrupted. A prompt before that joins the work under way. */
  isOver?: boolean;
  /** How often stop rules have sent the agent back to work. */
  rounds: number;
  /** The stop rules that have had their one say in this turn. */
  heard: string[];
}

/** A session's history. It is kept under the session's id, which compaction and resuming leave as it is. */
export function historyOf({ project, sessionId }: Pick<Run, "project" | "sessionId">) {
  const session = project.store.session(sessionId);
  return {
    /** Each is a value of its own, since a snapshot can be large. */
    attempt: (key: string) => session.value<AttemptRecord>(`attempt ${key}`, { initial: { outcome: "none" } }),
    openCalls: session.table<OpenCall>("open-attempts", { maxEntries: 64 }),
    start: session.value<Snapshot | null>("first-snapshot", { initial: null }),
    turn: session.value<TurnRecord>("rules-turn", { initial: { rounds: 0, heard: [] } }),
    /** The `once` rules that have fired, by agent and name. */
    fired: session.table<true>("fired", { maxEntries: 5000 }),
    pausedPrompt: session.value<string | null>("paused-prompt", { initial: null }),
  };
}

/** The session that a command line reports on, when it is not run from one. */
export const latestSession = (project: Project) =>
  projectScope(project).value<string | null>("rules-session", { initial: null });

export const firedKey = (agent: string | undefined, rule: string): string => `${agent ?? ""} ${rule}`;
