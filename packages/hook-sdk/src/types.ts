import type { Answer } from "./answers.ts";
import type { HookContext, HostName } from "./context.ts";
import type { EventFields, KindsOf, MatchField, ToolEvent } from "./protocol/events.ts";
import type { EventName, HookInput } from "./protocol/inputs.ts";
import type { Flatten } from "./protocol/shape.ts";
import type { ToolInput, ToolName, ToolResponse } from "./protocol/tools.ts";

/** One exact name, any of several, or a regular expression. */
export type Filter<Name = string> = Name | readonly Name[] | RegExp;
export type ToolFilter = Filter<ToolName | (string & {})>;

/** The part of Standard Schema that is used here. Schemas of zod, Valibot and ArkType all fit. */
export interface Schema<Output = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => SchemaResult<Output> | Promise<SchemaResult<Output>>;
    readonly types?: { readonly output: Output } | undefined;
  };
}

type SchemaResult<Output> =
  | { readonly value: Output; readonly issues?: undefined }
  | {
      readonly issues: readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[];
    };

export interface Wake {
  /** What Claude reads before the handler's text. */
  message?: string;
  /** The line that the user sees. */
  summary?: string;
}

export interface HandlerOptions<E extends EventName, Tool = ToolFilter, S = Schema, Background = boolean, W = Wake> {
  /** Names the handler in what the user is told when it fails. */
  name?: string;
  /** Runs only for these tools, and types `tool_input` and `tool_response` by them. */
  tool?: E extends ToolEvent ? Tool : never;
  /** Checks and types `tool_input`, for an MCP tool or any other that is not built in. */
  schema?: E extends ToolEvent ? S : never;
  /** Runs only for these values of the field that the event is matched by, such as SessionStart's `source`. */
  matcher?: MatcherOf<E>;
  /** Runs only in these agents. A build for an agent that lacks the event needs this to leave the handler out. */
  hosts?: readonly HostName[];
  /** One minute by default, and ten in the background. */
  timeoutMs?: number;
  /** If the handler throws, overruns or gets invalid input, refuse instead of letting things go on. */
  failClosed?: [Extract<KindsOf<E>, "deny" | "keepGoing">] extends [never] ? never : boolean;
  /** Claude does not wait. Context from the handler joins a later request. */
  background?: Background;
  /** Runs in the background, and `keepGoing` reaches Claude even when it has gone idle. */
  wake?: W;
  /** Shown beside the spinner while Claude waits. */
  statusMessage?: string;
  /**
   * A permission rule, such as `Read(//tmp/**)`. Claude Code starts the command hook only for calls that match it.
   * It only saves processes, so the handler must check the call too. Give it a `tool` that has no other handler.
   */
  if?: string;
}

type MatcherOf<E extends EventName> = [Exclude<MatchField<E>, "tool_name">] extends [never]
  ? never
  : Filter<HookInput<E>[MatchField<E> & keyof HookInput<E>]>;

/** An event's input, narrowed by a tool filter and a schema. */
export type InputFor<E extends EventName, Tool = undefined, S = undefined> = [Tool, S] extends [undefined, undefined]
  ? HookInput<E>
  : WithTool<E, Tool extends string ? Tool : Tool extends readonly (infer Name)[] ? Name : string, S>;

type WithTool<E extends EventName, Name, S> = Name extends unknown
  ? Flatten<
      Omit<HookInput<E>, "tool_name" | "tool_input" | "tool_response"> & {
        tool_name: Name;
        tool_input: S extends Schema<infer Output> ? Output : ToolInput<Name>;
      } & (E extends "PostToolUse" ? { tool_response: ToolResponse<Name> } : unknown)
    >
  : never;

/** The answers that an event can give. */
export type AnswerFor<E extends EventName, Input = HookInput<E>> = Extract<
  Answer<
    Input extends { tool_input: infer Fields } ? Partial<Fields> : never,
    E extends keyof EventFields ? EventFields[E] : never
  >,
  { kind: KindsOf<E> }
>;

export type AnswerIn<E extends EventName, Input, Background, W> = W extends true | Wake
  ? Extract<Answer, { kind: "addContext" | "keepGoing" }>
  : Background extends true
    ? Extract<Answer, { kind: "addContext" }>
    : AnswerFor<E, Input>;

type Nothing = undefined | null | false;

/** One answer, several, or none. */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler may end without a return statement
export type Reply<A = Answer> = A | readonly (A | Nothing)[] | Nothing | void;

export type Handler<E extends EventName, Input = HookInput<E>, A = AnswerFor<E, Input>> = (
  input: Input,
  context: HookContext,
) => Reply<A> | Promise<Reply<A>>;

export interface Fault {
  /** What the user is told by default. */
  message: string;
  error: unknown;
  input: Record<string, unknown>;
}

/** Returns what to tell the user about a handler that failed, or nothing to stay quiet. */
export type FaultHandler = (fault: Fault, context: HookContext) => string | undefined | Promise<string | undefined>;

/** A registered handler, as adapters and the build see it. */
export interface Route {
  event: string;
  name?: string;
  hosts?: readonly HostName[];
  filter?: Filter;
  schema?: Schema;
  timeoutMs: number;
  failClosed: boolean;
  /** Handlers that share an event and a lane share a process: `wait`, `background` or `wake…`. */
  lane: string;
  wake?: Wake;
  statusMessage?: string;
  if?: string;
  handler: (input: never, context: HookContext) => unknown;
  onFault?: FaultHandler;
}
