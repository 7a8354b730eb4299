import type { FileStat } from "../context.ts";

/** The `$` that Claude Code hands to a mod's hooks, as far as this package and its users' extras call it. */
export interface Engine {
  plugin: { name: string; root: string };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    info(): Promise<{ transcriptPath: string; promptId?: string; agentType?: string }>;
    messages(query: { as: "api"; agentId?: string }): Promise<Message[] | { deny: string }>;
  };
  agent: { list(): Promise<{ id: string; type: string }[]> };
  state: { get(name: { plugin: "engine"; key: "mode" }): Promise<{ value?: string }> };
  env: { set(name: string, value: string): Promise<{ deny?: string }> };
  settings: { read(query: { key: string }): Promise<unknown> };
  process: {
    open(request: { argv: string[] }): Promise<{ token: string; pid?: number }>;
    /** Waits for the child's next output, or its exit. */
    read(child: { token: string }): Promise<unknown>;
    close(child: { token: string }): Promise<void>;
    hookEnv(): Promise<Record<string, string>>;
    run(
      argv: string[],
      options?: { cwd?: string; env?: Record<string, string>; timeoutMs?: number },
    ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
  };
  fs: {
    read(path: string): Promise<string>;
    write(path: string, text: string): Promise<void>;
    rename(from: string, to: string): Promise<void>;
    remove(path: string): Promise<void>;
    list(path: string): Promise<{ name: string }[]>;
    stat(path: string, options: { resolve: true }): Promise<Omit<FileStat, "realPath"> & { realPath?: string }>;
  };
  ui: { log(text: string, options?: { to: "debug" }): void; status(text: string | undefined): void };
  clock: { every(ms: number, tick: () => void): unknown };
  command: { register(command: { name: string; description: string; immediate?: true }): Promise<unknown> };
}

interface Message {
  content: string | { id?: string }[];
}

/** The tool's arguments lie beside the three keys that are the host's. */
export type CallEvent = { tool: string; tool_use_id: string; agentId?: string } & Record<string, unknown>;

export interface CallResult {
  /** A mod's refusal. */
  deny?: string;
  isError?: boolean;
  /** What the model is told. */
  text?: string;
}

export interface CheckEvent {
  tool: string;
  input: Record<string, unknown>;
  tool_use_id?: string;
  agentId?: string;
}

export interface Verdict {
  decision: "allow" | "ask" | "deny";
  reason?: string;
}

export type ClassicEvent = { hook_event_name: string; tool_use_id: string; cwd: string } & Record<string, unknown>;

/** What each event carries, and what its hook answers. */
interface Events {
  "session.start": [{ isInteractive: boolean }, unknown];
  "plugin.register": [{ uses: { events: readonly string[] } }, unknown];
  "turn.start": [unknown, unknown];
  "command.run": [{ command: string; args: string }, { text?: string; isTextDisplayOnly?: boolean }];
  "tool.call": [CallEvent, CallResult];
  "tool.check": [CheckEvent, Verdict];
  "classic.PostToolUse": [ClassicEvent, unknown];
  "classic.PostToolUseFailure": [ClassicEvent, unknown];
}

/** Runs the rest of the chain: other mods, then the host. */
export interface Next<Event, Result> {
  (event: Event): Promise<Result>;
  signal: AbortSignal;
}

type Hook<Name extends keyof Events, Extra = unknown> = (
  $: Engine,
  event: Events[Name][0],
  next: Next<Events[Name][0], Events[Name][1]> & Extra,
) => Promise<Events[Name][1]>;

interface Registration<Name extends keyof Events> {
  /** Answers in the hook's place when it throws or overruns, or when the thread that runs mods is lost under it. */
  catch(handler: Hook<Name, { called: boolean }>): void;
}

/** A part of the event. A list stands for any of its items. */
type Matcher<Event> = { [Key in keyof Event]?: Event[Key] | RegExp | readonly (Event[Key] | RegExp)[] };

/** Adds a hook to one of the host's own events. */
export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): Registration<Name>;
  <Name extends keyof Events>(name: Name, matcher: Matcher<Events[Name][0]>, hook: Hook<Name>): Registration<Name>;
}
