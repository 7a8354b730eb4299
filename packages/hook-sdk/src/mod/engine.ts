import type { FileStat } from "../context.ts";
import type { Fields } from "../values.ts";

/** The `$` that Claude Code hands to a mod's hooks, as far as this package and its users' extras call it. */
export interface Engine {
  plugin: { name: string; root: string };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    info(): Promise<{ transcriptPath: string; promptId?: string; agentType?: string; platform?: string }>;
    machine(): Promise<{ runtimes: string[] }>;
    messages(query: { as: "api"; agentId?: string }): Promise<Message[] | { deny: string }>;
  };
  agent: { list(): Promise<{ id: string; type: string }[]> };
  state: {
    get<Key extends keyof State>(name: { plugin: string; key: Key }): Promise<{ value?: State[Key] }>;
    set<Key extends keyof State>(name: { plugin: string; key: Key }, value: State[Key]): Promise<unknown>;
  };
  settings: { read(query: { key: "pluginConfigs" }): Promise<Record<string, { options?: Fields }> | undefined> };
  process: {
    hookEnv(): Promise<Record<string, string>>;
    run(
      argv: string[],
      options?: { cwd?: string; env?: Record<string, string | undefined>; stdin?: string; timeoutMs?: number },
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
  ui: {
    log(text: string, options?: { to: "debug" }): void;
    status(text: string | undefined): void;
    notify(text: string): Promise<unknown>;
  };
  clock: { every(ms: number, tick: () => void): unknown };
  command: { register(command: { name: string; description: string; immediate?: true }): Promise<unknown> };
}

/** The values that Claude Code keeps for a session: two of its own, and one of the mod's. */
interface State {
  mode: string;
  plugins: { name: string; state: "enabled" | "disabled" | "failed" }[];
  mainPlugin: Installation | null;
}

/** Where a plugin lies, and its id, such as `name@marketplace`. */
export interface Installation {
  root: string;
  provenance: string;
}

export interface RegisterEvent extends Installation {
  name: string;
  version?: string;
  provides: { hooks: readonly { command?: string }[] };
}

interface Message {
  content: string | { id?: string }[];
}

/** The tool's arguments lie beside the three keys that are the host's. */
export type CallEvent = { tool: string; tool_use_id: string; agentId?: string } & Fields;

export interface CallResult {
  /** A mod's refusal, which the model reads as the call's error. */
  deny?: string;
  isError?: boolean;
  /** The tool's response. */
  result?: unknown;
  /** What the model is told. */
  text?: string;
  context?: readonly string[];
}

export interface CheckEvent {
  tool: string;
  input: Fields;
  tool_use_id?: string;
  agentId?: string;
  /** Absent where nobody can be asked. */
  approver?: "host" | "person";
}

export interface Verdict {
  decision: "allow" | "ask" | "deny";
  reason?: string;
}

/** What each event carries, and what its hook answers. */
interface Events {
  "plugin.register": [RegisterEvent, unknown];
  "session.start": [{ isInteractive: boolean }, unknown];
  "state.set": [{ plugin: string; key: string }, unknown];
  "turn.start": [{ agentId?: string }, unknown];
  "command.run": [{ command: string; args: string }, { text?: string; isTextDisplayOnly?: boolean }];
  "prompt.mention": [{ mention: string; path: string; agentId?: string }, { deny?: string }];
  "skill.prompt": [{ skill: string; text: string }, { text: string }];
  "session.append": [{ door: string; message: { content: { type: string; text?: string }[] } }, unknown];
  "tool.call": [CallEvent, CallResult];
  "tool.check": [CheckEvent, Verdict];
  "tool.run": [CallEvent, CallResult];
}

/** Runs the rest of the chain: other mods, then the host. */
export interface Next<Event, Result> {
  (event: Event): Promise<Result>;
  signal: AbortSignal;
  /** Only in a `catch` hook: why the hook failed, and whether it had called `next`, whose result is then replayed. */
  error?: unknown;
  called?: boolean;
}

type Hook<Name extends keyof Events> = (
  $: Engine,
  event: Events[Name][0],
  next: Next<Events[Name][0], Events[Name][1]>,
) => Promise<Events[Name][1]>;

interface Registration<Name extends keyof Events> {
  /** Answers in the hook's place when it throws or overruns, or when the thread that runs mods is lost under it. */
  catch(handler: Hook<Name>): void;
}

/** A part of the event. A list stands for any of its items. */
type Matcher<Event> = { [Key in keyof Event]?: Event[Key] | RegExp | readonly (Event[Key] | RegExp)[] };

/** Adds a hook to one of the host's own events. */
export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): Registration<Name>;
  <Name extends keyof Events>(name: Name, matcher: Matcher<Events[Name][0]>, hook: Hook<Name>): Registration<Name>;
}
