export {
  type Answer,
  addContext,
  allow,
  ask,
  defer,
  deny,
  halt,
  keepGoing,
  notify,
  rawOutput,
  replaceOutput,
  rewriteInput,
  type Says,
  setFields,
  tellUser,
} from "./answers.ts";
export type { Capabilities, FileStat, Files, HookContext, Host, HostName } from "./context.ts";
export type { HandleOptions } from "./dispatch.ts";
export { createHooks, type Hooks } from "./hooks.ts";
export type { Decision, Outcome } from "./outcome.ts";
export { isUserPrompt, taskNoticeOf } from "./prompt.ts";
export type { ToolEvent } from "./protocol/events.ts";
export type { EventName, HookInput } from "./protocol/inputs.ts";
export { type HookOutput, toHookOutput } from "./protocol/output.ts";
export type { ToolInput, ToolName, ToolResponse } from "./protocol/tools.ts";
export { resultOf, type ToolResult } from "./result.ts";
export type {
  AnswerFor,
  Fault,
  FaultHandler,
  Handler,
  HandlerOptions,
  InputFor,
  Reply,
  Route,
  Schema,
} from "./types.ts";
