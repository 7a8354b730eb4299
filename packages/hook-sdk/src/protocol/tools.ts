import type { Infer, ObjectShape } from "./shape.ts";

const status = "pending|in_progress|completed";

export const toolInputs = {
  Agent: {
    description: "string",
    prompt: "string",
    "subagent_type?": "string",
    "model?": "sonnet|opus|haiku|fable",
    "effort?": "low|medium|high|xhigh|max",
    "run_in_background?": "boolean",
    "name?": "string",
    "team_name?": "string",
    "mode?": "acceptEdits|auto|bypassPermissions|default|dontAsk|plan",
    "isolation?": "worktree|remote",
  },
  AskUserQuestion: {
    questions: [
      {
        question: "string",
        header: "string",
        options: [{ label: "string", description: "string", "preview?": "string" }],
        "multiSelect?": "boolean",
      },
    ],
    "answers?": "object",
    "annotations?": "object",
    "metadata?": "object",
  },
  Bash: {
    command: "string",
    "timeout?": "number",
    "description?": "string",
    "run_in_background?": "boolean",
    "dangerouslyDisableSandbox?": "boolean",
    "allowed_domains?": ["string"],
  },
  CronCreate: { cron: "string", prompt: "string", "recurring?": "boolean", "durable?": "boolean" },
  CronDelete: { id: "string" },
  Edit: { file_path: "string", old_string: "string", new_string: "string", "replace_all?": "boolean" },
  EnterWorktree: { "name?": "string", "path?": "string" },
  ExitPlanMode: { "plan?": "string", "allowedPrompts?": [{ tool: "string", prompt: "string" }] },
  ExitWorktree: { action: "keep|remove", "discard_changes?": "boolean" },
  Glob: { pattern: "string", "path?": "string" },
  Grep: {
    pattern: "string",
    "path?": "string",
    "glob?": "string",
    "output_mode?": "content|files_with_matches|count",
    "-A?": "number",
    "-B?": "number",
    "-C?": "number",
    "-i?": "boolean",
    "-n?": "boolean",
    "-o?": "boolean",
    "context?": "number",
    "type?": "string",
    "head_limit?": "number",
    "offset?": "number",
    "multiline?": "boolean",
  },
  Monitor: {
    description: "string",
    "timeout_ms?": "number",
    "command?": "string",
    "allowed_domains?": ["string"],
    "ws?": { url: "string", "protocols?": ["string"] },
  },
  NotebookEdit: {
    notebook_path: "string",
    new_source: "string",
    "cell_id?": "string",
    "cell_type?": "code|markdown",
    "edit_mode?": "replace|insert|delete",
  },
  Read: { file_path: "string", "offset?": "number", "limit?": "number", "pages?": "string", "allow_large?": "boolean" },
  Skill: { skill: "string", "args?": "string" },
  TaskCreate: { subject: "string", description: "string", "activeForm?": "string", "metadata?": "object" },
  TaskGet: { taskId: "string" },
  TaskStop: { "task_id?": "string", "shell_id?": "string" },
  TaskUpdate: {
    taskId: "string",
    "subject?": "string",
    "description?": "string",
    "activeForm?": "string",
    "status?": `${status}|deleted`,
    "addBlocks?": ["string"],
    "addBlockedBy?": ["string"],
    "owner?": "string",
    "metadata?": "object",
  },
  TodoWrite: { todos: [{ content: "string", status, activeForm: "string" }] },
  ToolSearch: { query: "string", "max_results?": "number" },
  WebFetch: { url: "string", prompt: "string", "offset?": "number" },
  WebSearch: { query: "string", "allowed_domains?": ["string"], "blocked_domains?": ["string"] },
  Workflow: {
    "script?": "string",
    "scriptPath?": "string",
    "name?": "string",
    "description?": "string",
    "title?": "string",
    "args?": "object",
    "resumeFromRunId?": "string",
  },
  Write: { file_path: "string", content: "string" },
} as const satisfies Record<string, ObjectShape>;

const fileChange = {
  filePath: "string",
  originalFile: "string|null",
  structuredPatch: [
    { oldStart: "number", oldLines: "number", newStart: "number", newLines: "number", lines: ["string"] },
  ],
  "userModified?": "boolean",
} as const;

const search = { filenames: ["string"], numFiles: "number", "totalMatches?": "number" } as const;

/** The parts of a result that hooks commonly read. Other fields pass through. */
const toolResponses = {
  Bash: { stdout: "string", stderr: "string", interrupted: "boolean", "backgroundTaskId?": "string" },
  Edit: { ...fileChange, oldString: "string", newString: "string", "replaceAll?": "boolean" },
  Glob: { ...search, truncated: "boolean" },
  Grep: { ...search, "mode?": "content|files_with_matches|count", "content?": "string", "numLines?": "number" },
  NotebookEdit: { notebook_path: "string", original_file: "string", updated_file: "string", "error?": "string" },
  Read: {
    type: "text|image|notebook|pdf|parts|file_unchanged",
    "file?": {
      "filePath?": "string",
      "content?": "string",
      "startLine?": "number",
      "numLines?": "number",
      "totalLines?": "number",
    },
  },
  WebFetch: { url: "string", code: "number", bytes: "number", result: "string" },
  Write: { ...fileChange, type: "create|update", content: "string" },
} as const satisfies Record<string, ObjectShape>;

export type ToolName = keyof typeof toolInputs;
export type ToolInput<T> = T extends ToolName ? Infer<(typeof toolInputs)[T]> : Record<string, unknown>;
export type ToolResponse<T> = T extends keyof typeof toolResponses ? Infer<(typeof toolResponses)[T]> : unknown;

/** The fields of `event` that are known more exactly once the tool is known. */
export function toolShape(event: string, tool: string): ObjectShape {
  const input = shapeOf(toolInputs, tool);
  const response = event === "PostToolUse" && shapeOf(toolResponses, tool);
  return { ...(input && { tool_input: input }), ...(response && { tool_response: response }) };
}

const shapeOf = (table: Record<string, ObjectShape>, tool: string) =>
  Object.hasOwn(table, tool) ? table[tool] : undefined;
