import type { Store } from "@reflexkit/session-store";
import type { Activity } from "@reflexkit/worktree";
import type { GateSettings } from "./settings.ts";
import type { Tool } from "./tools/tool.ts";

export interface GateOptions {
  /** The folder in which the agent was started. The subfolders and worktrees of a repository share their findings. */
  project: string;
  store: Store;
  /** Names the project in the store, for a caller that reads it with `readStatus`. By default, its main checkout. */
  stateKey?: string;
  /** A folder of the gate's own, for masked copies of changed files. */
  snapshots: string;
  reviewer: Reviewer;
  settings?: Partial<GateSettings>;
  /** Withholds more than the built-in secrets files. It is given absolute paths; throwing counts as no. */
  mayBeSent?: (path: string) => boolean | Promise<boolean>;
  /**
   * A session's calls that could write, and that ended after `since` or are still running. Undefined means that they
   * are not all known. Whatever changes during the session's turn then counts as its agent's work.
   */
  activityOf?: (session: string, since: number) => Promise<readonly Activity[] | undefined>;
  /** The commands that a session ran since a time. They show which checks it ran, and which files it named. */
  commandsOf?: (session: string, since: number) => Promise<readonly (string | Command)[] | undefined>;
  /** The agent's process. Once it is gone, other sessions take over this one's findings and unreviewed changes. */
  hostPid?: number;
  /** What the user types, before a finding's id, to dismiss it. */
  dismissCommand?: string;
  /** Paces background reviews and dates the budget. Deadlines always run on real time. */
  clock?: Clock;
}

export interface Command {
  command: string;
  /** Missing while it runs. */
  succeeded?: boolean;
  /** When it began, in milliseconds since the epoch. */
  at?: number;
}

export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

export type Purpose = "review" | "advice" | "diagnosis" | "summary";

export type Reviewer = (request: ReviewerRequest) => Promise<Reply>;

export interface ReviewerRequest {
  prompt: string;
  purpose: Purpose;
  signal: AbortSignal;
  /** The JSON Schema of the reply, for a model that can keep to one. */
  schema?: object;
  /** Read-only functions that the model may call. */
  tools?: readonly Tool[];
}

export type Reply =
  | { ok: true; text: string; usage?: Usage }
  | (Failure & {
      ok: false;
      /** Trying again cannot mend it, as with a missing login or a spent quota. */
      pause?: boolean;
      /** No model was asked, so the call does not count against the budget. */
      unsent?: boolean;
      /** How long the provider asks to wait before the next call. */
      retryAfterMs?: number;
    });

export interface Failure {
  kind: string;
  message: string;
  remedy: string;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}
