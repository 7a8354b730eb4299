import type { Store } from "@reflexkit/session-store";
import type { GateSettings } from "./settings.ts";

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
  /** The commands that a session ran since a time. It tells whose change is whose when two share a checkout. */
  commandsOf?: (session: string, since: number) => Promise<readonly string[] | undefined>;
  /** What the user types, before a finding's id, to dismiss it. */
  dismissCommand?: string;
  /** Paces background reviews and dates the budget. Deadlines always run on real time. */
  clock?: Clock;
}

export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

export type Purpose = "review" | "advice" | "diagnosis" | "summary";

export type Reviewer = (request: { prompt: string; purpose: Purpose; signal: AbortSignal }) => Promise<Reply>;

export type Reply =
  | { ok: true; text: string; usage?: Usage }
  | (Failure & {
      ok: false;
      /** Trying again cannot mend it, as with a missing login or a spent quota. */
      pause?: boolean;
      /** No model was asked, so the call does not count against the budget. */
      unsent?: boolean;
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
