import type { Outcome } from "./outcome.ts";

export const hostNames = ["claude", "codex", "copilot", "gemini", "qwen", "opencode"] as const;
export type HostName = (typeof hostNames)[number];

/** What the host can do with an answer to the present event. */
export interface Capabilities {
  /** `ask` goes to the host's own prompt. Otherwise it refuses the call, and tells the model to ask the user. */
  ask: boolean;
  /** `rewriteInput` takes effect. Otherwise it refuses the call. */
  rewriteInput: boolean;
  /** `replaceOutput` takes effect for this call. Otherwise the user is told that it did not. */
  replaceOutput: boolean;
  /** `keepGoing` keeps the agent from stopping. Otherwise the user is shown its text. */
  keepGoing: boolean;
}

/** Claude Code takes no replacement for the output of a call that failed. */
export const claudeCapabilities = (event: unknown): Capabilities => ({
  ask: true,
  rewriteInput: true,
  replaceOutput: event !== "PostToolUseFailure",
  keepGoing: true,
});

/** What an adapter supplies, so that a handler need not know where it runs. */
export interface Host {
  /** The agent that runs the hook. */
  hostName: HostName;
  can: Capabilities;
  /** The input as the host sent it, before it was put into the common shape. */
  rawInput: unknown;
  env: Readonly<Record<string, string | undefined>>;
  /** Every variable of the agent's process. In a mod, where `env` has only some, the first call starts a process. */
  environment(): Promise<Host["env"]>;
  /** The folder in which Claude Code was started. Unlike the input's `cwd`, it does not follow `cd`. */
  projectDir: string;
  /** Whether the handler runs inside Claude Code, where there is no Node. */
  inProcess: boolean;
  /** Whether Node takes the event if this handler throws. It is true in a mod, unless Node has just failed to. */
  hasFallback: boolean;
  /** Whether the mod has started Node for this event, because a handler failed inside Claude Code. */
  forMod: boolean;
  /** File access that works inside Claude Code too. */
  files: Files;
  /**
   * Whether Claude had the answer to this earlier tool call when it made the present one. That is false for a call
   * of the same message. Where it cannot be known, as in a command hook with no transcript, it is true.
   */
  hasSeen(toolUseId: string): Promise<boolean>;
}

/** Paths are absolute and text is UTF-8, at most 4 MiB of it. A failure has its errno as `code`. */
export interface Files {
  read(path: string): Promise<string>;
  /** Writes a whole file, and makes its folders. */
  write(path: string, text: string): Promise<void>;
  /** Moves a file in one step, replacing the one at `to`. */
  rename(from: string, to: string): Promise<void>;
  /** Removes a file or an empty folder. */
  remove(path: string): Promise<void>;
  /** The names in a folder. */
  list(folder: string): Promise<string[]>;
  /** Follows symbolic links. Gives `undefined` when nothing is there. */
  stat(path: string): Promise<FileStat | undefined>;
}

export interface FileStat {
  kind: "file" | "dir" | "other";
  size: number;
  mtimeMs: number;
  realPath: string;
}

const refuse = () => Promise.reject(new Error("These hooks were given no files; pass host.files to handle()."));

/** The host of hooks that are called with no adapter. */
export const bareHost: Omit<Host, "projectDir" | "can" | "rawInput"> = {
  hostName: "claude",
  env: {},
  environment: async () => ({}),
  inProcess: false,
  hasFallback: false,
  forMod: false,
  files: { read: refuse, write: refuse, rename: refuse, remove: refuse, list: refuse, stat: refuse },
  hasSeen: async () => true,
};

/** A handler's second argument. */
export interface HookContext extends Host {
  /** Aborts when the handler's time is up or the host gives up on it. */
  readonly signal: AbortSignal;
  /** What the handlers before this one answered. */
  readonly earlier: Outcome;
}
