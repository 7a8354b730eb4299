import type { Flatten, Infer, ObjectShape } from "./shape.ts";

export const commonInput = {
  session_id: "string",
  transcript_path: "string",
  cwd: "string",
  "prompt_id?": "string",
  "permission_mode?": "default|acceptEdits|bypassPermissions|plan|dontAsk|auto",
  "agent_id?": "string",
  "agent_type?": "string",
  "effort?": { level: "string" },
  "model?": "string",
  "context_window?": { context_window_size: "number" },
} as const;

const tool = {
  tool_name: "string",
  tool_input: "object",
  "mcp_server?": { name: "string", source: "string", "built_in?": "boolean" },
} as const;
// Codex reports a patch that a command applies a second time, as a call whose parent is that command.
const call = { ...tool, tool_use_id: "string", "parent_tool_use_id?": "string" } as const;

const stop = {
  stop_hook_active: "boolean",
  "last_assistant_message?": "string",
  "background_tasks?": [
    {
      id: "string",
      type: "string",
      status: "string",
      description: "string",
      "command?": "string",
      "agent_type?": "string",
      "server?": "string",
      "tool?": "string",
      "name?": "string",
    },
  ],
  "session_crons?": [{ id: "string", schedule: "string", recurring: "boolean", prompt: "string" }],
} as const;

const task = {
  task_id: "string",
  task_subject: "string",
  "task_description?": "string",
  "teammate_name?": "string",
  "team_name?": "string",
} as const;

const modelSwitch = {
  from_model: "string",
  to_model: "string",
  requested_model: "string|null",
  source: "command|picker|sdk|auto|resume",
  context_tokens: "number",
  prompt_cache_warm: "boolean",
  cache_ttl: "5m|1h",
  estimated_cache_write_usd: "number",
  pricing: "configured|catalog|default",
} as const;

const elicitation = { mcp_server_name: "string", "elicitation_id?": "string", "mode?": "form|url" } as const;

/** What each event adds to the common fields. */
export const eventInputs = {
  PreToolUse: call,
  PermissionRequest: { ...tool, "permission_suggestions?": ["object"] },
  PermissionDenied: { ...call, reason: "string" },
  PostToolUse: { ...call, tool_response: "unknown", "duration_ms?": "number" },
  PostToolUseFailure: { ...call, error: "string", "is_interrupt?": "boolean", "duration_ms?": "number" },
  PostToolBatch: {
    tool_calls: [{ tool_name: "string", tool_input: "unknown", tool_use_id: "string", "tool_response?": "unknown" }],
  },
  PreSkillShellCommand: {
    tool_name: "string",
    tool_input: { command: "string" },
    tool_use_id: "string",
    command_name: "string",
    "command_source?": "string",
    invoked_by: "user|claude|other",
  },
  UserPromptSubmit: {
    prompt: "string",
    "source?": "user|sdk|system|loop_wakeup|schedule_wakeup|poll_event",
    "session_title?": "string",
    "attachments?": [{ type: "image|document", "media_type?": "string", "file_path?": "string" }],
  },
  UserPromptExpansion: {
    expansion_type: "slash_command|mcp_prompt",
    command_name: "string",
    command_args: "string",
    "command_source?": "string",
    prompt: "string",
  },
  MessageDisplay: { turn_id: "string", message_id: "string", index: "number", final: "boolean", delta: "string" },
  Notification: { message: "string", "title?": "string", notification_type: "permission_prompt|idle_prompt" },
  Interrupt: {
    source: "user|session|system",
    reason: "stop|permission_denied|rewind|other",
    "via?": "terminal|client",
  },
  Stop: stop,
  StopFailure: {
    error:
      "authentication_failed|oauth_org_not_allowed|account_on_hold|verification_required|billing_error|rate_limit|overloaded|invalid_request|model_not_found|server_error|unknown|max_output_tokens|cloud_credential_error",
    "error_details?": "string",
    "last_assistant_message?": "string",
  },
  SubagentStart: { agent_id: "string", agent_type: "string" },
  SubagentStop: { ...stop, agent_id: "string", agent_type: "string", agent_transcript_path: "string" },
  TeammateIdle: { teammate_name: "string", team_name: "string" },
  TaskCreated: task,
  TaskCompleted: task,
  Setup: { trigger: "init|maintenance" },
  SessionStart: {
    source: "startup|resume|clear|compact|fork",
    "session_title?": "string",
    "seconds_since_last_response?": "number",
    "context_tokens?": "number",
    "prompt_cache_likely_expired?": "boolean",
    "estimated_cache_write_usd?": "number",
  },
  SessionEnd: { reason: "clear|resume|logout|prompt_input_exit|other" },
  PreCompact: { trigger: "manual|auto", custom_instructions: "string|null" },
  PostCompact: { trigger: "manual|auto", compact_summary: "string" },
  PreModelSwitch: modelSwitch,
  PostModelSwitch: modelSwitch,
  Elicitation: { ...elicitation, message: "string", "url?": "string", "requested_schema?": "object" },
  ElicitationResult: { ...elicitation, action: "accept|decline|cancel", "content?": "object" },
  ConfigChange: {
    source: "user_settings|project_settings|local_settings|policy_settings|skills",
    "file_path?": "string",
  },
  InstructionsLoaded: {
    file_path: "string",
    memory_type: "User|Project|Local|Managed",
    load_reason: "session_start|nested_traversal|path_glob_match|include|compact",
    "globs?": ["string"],
    "trigger_file_path?": "string",
    "parent_file_path?": "string",
  },
  CwdChanged: { old_cwd: "string", new_cwd: "string" },
  FileChanged: { file_path: "string", event: "change|add|unlink" },
  DirectoryAdded: { directory: "string", source: "slash_command|register_repo_root" },
  WorktreeCreate: { name: "string" },
  WorktreeRemove: { worktree_path: "string" },
} as const satisfies Record<string, ObjectShape>;

export type EventName = keyof typeof eventInputs;
export type CommonInput = Infer<typeof commonInput>;

/** What Claude Code sends for an event. Without an argument, the union of all of them. */
export type HookInput<E extends EventName = EventName> = E extends EventName
  ? Flatten<{ hook_event_name: E } & CommonInput & Infer<(typeof eventInputs)[E]>>
  : never;
