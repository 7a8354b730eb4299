import type { AnswerKind } from "../answers.ts";
import type { EventName, HookInput } from "./inputs.ts";

interface Traits<Field = string> {
  /** The answers that have an effect. */
  answers: readonly AnswerKind[];
  /** The input field that a matcher is compared with. */
  matches?: Field;
}

const events = {
  PreToolUse: {
    matches: "tool_name",
    answers: ["deny", "defer", "ask", "allow", "rewriteInput", "addContext", "tellUser", "halt"],
  },
  PermissionRequest: { matches: "tool_name", answers: ["deny", "allow", "rewriteInput"] },
  PermissionDenied: { matches: "tool_name", answers: ["setFields", "tellUser"] },
  PostToolUse: { matches: "tool_name", answers: ["replaceOutput", "setFields", "addContext", "tellUser", "halt"] },
  PostToolUseFailure: { matches: "tool_name", answers: ["replaceOutput", "addContext", "tellUser"] },
  PostToolBatch: { answers: ["addContext", "tellUser", "halt"] },
  PreSkillShellCommand: { matches: "tool_name", answers: ["deny", "tellUser"] },
  UserPromptSubmit: { answers: ["deny", "setFields", "addContext", "tellUser", "halt"] },
  UserPromptExpansion: { matches: "command_name", answers: ["deny", "setFields", "addContext", "tellUser", "halt"] },
  MessageDisplay: { answers: ["setFields"] },
  Notification: { matches: "notification_type", answers: [] },
  Interrupt: { matches: "source", answers: [] },
  Stop: { answers: ["keepGoing", "tellUser", "halt"] },
  StopFailure: { matches: "error", answers: [] },
  SubagentStart: { matches: "agent_type", answers: ["addContext"] },
  SubagentStop: { matches: "agent_type", answers: ["keepGoing"] },
  TeammateIdle: { answers: ["keepGoing", "tellUser", "halt"] },
  TaskCreated: { answers: ["deny", "tellUser"] },
  TaskCompleted: { answers: ["deny", "tellUser"] },
  Setup: { matches: "trigger", answers: ["addContext", "tellUser"] },
  SessionStart: { matches: "source", answers: ["addContext", "setFields", "tellUser"] },
  SessionEnd: { matches: "reason", answers: [] },
  PreCompact: { matches: "trigger", answers: ["deny", "addContext"] },
  PostCompact: { matches: "trigger", answers: ["tellUser"] },
  PreModelSwitch: { matches: "to_model", answers: ["deny", "ask", "allow", "tellUser"] },
  PostModelSwitch: { matches: "to_model", answers: ["addContext", "tellUser"] },
  Elicitation: { matches: "mcp_server_name", answers: ["deny", "setFields"] },
  ElicitationResult: { matches: "mcp_server_name", answers: ["deny", "setFields"] },
  ConfigChange: { matches: "source", answers: ["deny"] },
  InstructionsLoaded: { matches: "load_reason", answers: [] },
  CwdChanged: { answers: ["setFields", "tellUser"] },
  FileChanged: { matches: "file_path", answers: ["setFields", "tellUser"] },
  DirectoryAdded: { matches: "source", answers: [] },
  WorktreeCreate: { answers: ["setFields"] },
  WorktreeRemove: { answers: [] },
} as const satisfies { [E in EventName]: Traits<keyof HookInput<E>> };

export const isEventName = (name: string): name is EventName => Object.hasOwn(events, name);

export const traitsOf = (event: string): Traits =>
  isEventName(event) ? events[event] : { answers: ["setFields", "addContext", "tellUser", "halt"] };

/** At these events the host takes a command's output as it is, and looks for no JSON fields in it. */
const plainTextEvents = ["PreCompact", "PostCompact", "WorktreeCreate", "SessionEnd"] as const;

export const takesPlainText = (event: string): boolean => plainTextEvents.some((name) => name === event);

export const canAnswer = (event: string, kind: AnswerKind): boolean =>
  kind === "notify" || kind === "rawOutput" ? !takesPlainText(event) : traitsOf(event).answers.includes(kind);

export type KindsOf<E extends EventName> =
  (typeof events)[E]["answers"][number] | (E extends (typeof plainTextEvents)[number] ? never : "notify" | "rawOutput");
export type MatchField<E extends EventName> = (typeof events)[E] extends { matches: infer Field } ? Field : never;
export type ToolEvent = { [E in EventName]: "tool_name" extends MatchField<E> ? E : never }[EventName];

interface ElicitationFields {
  action?: "accept" | "decline" | "cancel";
  content?: Record<string, unknown>;
}

/** Outputs that belong to one or two events, under Claude Code's own names. See `setFields`. */
export interface EventFields {
  PermissionDenied: { retry?: boolean };
  PostToolUse: { updatedToolOutput?: unknown; updatedMCPToolOutput?: unknown; classifierContext?: string };
  UserPromptSubmit: { sessionTitle?: string; suppressOriginalPrompt?: boolean };
  UserPromptExpansion: { suppressOriginalPrompt?: boolean };
  MessageDisplay: { displayContent?: string };
  SessionStart: { initialUserMessage?: string; sessionTitle?: string; watchPaths?: string[]; reloadSkills?: boolean };
  Elicitation: ElicitationFields;
  ElicitationResult: ElicitationFields;
  CwdChanged: { watchPaths?: string[] };
  FileChanged: { watchPaths?: string[] };
  WorktreeCreate: { worktreePath: string };
}
