// Fails to compile when the installed Agent SDK has an event or a field that we lack.
import type * as Sdk from "@anthropic-ai/claude-agent-sdk";
import type * as Tools from "@anthropic-ai/claude-agent-sdk/sdk-tools";
import { createHooks, type EventName, type HookInput, type HookOutput, type ToolInput } from "@reflexkit/hook-sdk";
import { toAgentHooks } from "@reflexkit/hook-sdk/agent";
import type { EventFields } from "../src/protocol/events.ts";
import { type None, same } from "./expect.ts";

/** The paths, at any depth, that are in `Theirs` and not in `Ours`. */
type Missing<Theirs, Ours, Path extends string> = Theirs extends readonly (infer Item)[]
  ? Missing<Item, Ours extends readonly (infer Own)[] ? Own : never, `${Path}[]`>
  : Theirs extends object
    ? string extends keyof Ours
      ? never
      : {
          [Key in keyof Theirs & string]-?: Key extends keyof Ours
            ? Missing<NonNullable<Theirs[Key]>, NonNullable<Ours[Key]>, `${Path}.${Key}`>
            : string extends Key
              ? never
              : `${Path}.${Key}`;
        }[keyof Theirs & string]
    : never;

same<Missing<{ a: 1; b?: { c: 1; d?: 1 }[] }, { b: { c: 1 }[] }, "It">, "It.a" | "It.b[].d">();

type SdkInput<E> = Extract<Sdk.HookInput, { hook_event_name: E }>;

export type Events = None<Exclude<Sdk.HookEvent, EventName> | Exclude<EventName, Sdk.HookEvent>>;
export type InputFields = None<{ [E in EventName]: Missing<SdkInput<E>, HookInput<E>, E> }[EventName]>;

/** Events for which the SDK allows an input that we would refuse. It leaves `tool_input` untyped. */
export type TooStrict = None<
  { [E in EventName]: SdkInput<E> extends Omit<HookInput<E>, "tool_input"> ? never : E }[EventName]
>;

interface SdkTools {
  Agent: Tools.AgentInput;
  AskUserQuestion: Tools.AskUserQuestionInput;
  Bash: Tools.BashInput;
  CronCreate: Tools.CronCreateInput;
  CronDelete: Tools.CronDeleteInput;
  Edit: Tools.FileEditInput;
  EnterWorktree: Tools.EnterWorktreeInput;
  ExitPlanMode: Tools.ExitPlanModeInput;
  ExitWorktree: Tools.ExitWorktreeInput;
  Glob: Tools.GlobInput;
  Grep: Tools.GrepInput;
  Monitor: Tools.MonitorInput;
  NotebookEdit: Tools.NotebookEditInput;
  Read: Tools.FileReadInput;
  TaskCreate: Tools.TaskCreateInput;
  TaskGet: Tools.TaskGetInput;
  TaskStop: Tools.TaskStopInput;
  TaskUpdate: Tools.TaskUpdateInput;
  TodoWrite: Tools.TodoWriteInput;
  WebFetch: Tools.WebFetchInput;
  WebSearch: Tools.WebSearchInput;
  Workflow: Tools.WorkflowInput;
  Write: Tools.FileWriteInput;
}

export type ToolFields = None<{ [T in keyof SdkTools]: Missing<SdkTools[T], ToolInput<T>, T> }[keyof SdkTools]>;

type Unanswerable<Output> = Output extends { hookEventName: infer E extends string }
  ? `${E}.${Exclude<keyof Output & string, FromAnswers | (E extends keyof EventFields ? keyof EventFields[E] : never)>}`
  : never;
type FromAnswers =
  | "hookEventName"
  | "additionalContext"
  | "decision"
  | "permissionDecision"
  | "permissionDecisionReason"
  | "updatedInput";

export type OutputFields = None<Unanswerable<Sdk.SyncHookJSONOutput["hookSpecificOutput"]>>;
/** `suppressOutput` only hides stdout, which holds nothing but the answer. */
export type CommonOutputFields = None<Exclude<keyof Sdk.SyncHookJSONOutput, keyof HookOutput | "suppressOutput">>;

export const options: Sdk.Options = { hooks: toAgentHooks(createHooks()) };
