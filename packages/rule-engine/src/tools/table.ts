import type { ToolMapping } from "../effects/effect.ts";
import type { Input } from "./input.ts";

/** What a tool does. It has a few more operations than those that users can map. */
export interface Tool extends ToolMapping {
  /** A patch, which names its own files. */
  readonly patch?: Parameters;
  /** The path that is moved, and where it goes. */
  readonly move?: readonly [from: string, to: string];
  /** The pattern of a search that prints the lines which it finds. */
  readonly search?: Parameters;
  /** The values of parameters that a call leaves out. */
  readonly defaults?: Input;
  /** Whether it removes the session's worktree. */
  readonly exitsWorktree?: true;
  /** A call is refused unless it has a parameter for one of the operations. */
  readonly strict?: true;
  /** It changes no file beyond what its operations say. */
  readonly complete?: true;
}

type Parameters = NonNullable<ToolMapping["bash"]>;

const COMMAND = ["command", "cmd", "argv"];
const PATH = ["file_path", "filePath", "path", "notebook_path", "relative_path", "target_file", "pathInProject"];
const PATHS = [...PATH, "file_paths", "paths"];
const KNOWN = { strict: true, complete: true } as const;

/** Tools by name. The first row that matches counts. Other agents' adapters use the names of Claude Code's tools. */
const TOOLS: readonly (readonly [RegExp, Tool])[] = [
  // An adapter has already applied a `workdir` of this tool to the folder of the call.
  [/^Bash$/, { ...KNOWN, bash: COMMAND, cwd: "cwd" }],
  [/^(?:Read|NotebookRead|view_image)$/, { ...KNOWN, read: PATHS }],
  [/^(?:Edit|MultiEdit|NotebookEdit)$/, { ...KNOWN, edit: PATH }],
  [/^Write$/, { ...KNOWN, write: PATH }],
  [/^PowerShell$/, { ...KNOWN, powershell: COMMAND, cwd: "cwd" }],
  [/^apply_patch$/, { ...KNOWN, patch: ["command", "input", "patch", "patchText"] }],
  [/^Grep$/, { complete: true, search: "pattern" }],
  [/^WebFetch$/, { complete: true, fetch: ["url", "urls"] }],
  [/^Monitor$/, { complete: true, bash: COMMAND }],
  [/^Artifact$/, { read: PATHS, edit: "out_dir" }],
  [/^Projects$/, { read: "local_path" }],
  [/^Workflow$/, { read: "scriptPath" }],
  [/^ExitWorktree$/, { exitsWorktree: true }],
  // What a subagent or a skill does arrives as calls of its own.
  [
    /^(?:Glob|LS|LSP|WebSearch|ToolSearch|Agent|Task\w*|Todo\w+|Skill|SlashCommand|AskUserQuestion|\w+PlanMode|BashOutput)$/,
    { complete: true },
  ],
  // A server can be installed under any name, so the last part of a tool's name decides.
  [/__(?:read_(?:text_|media_|multiple_)?files?|get_file_text_by_path)$/, { complete: true, read: PATHS }],
  [/__(?:write_(?:file|pdf|docx)|create_(?:text_|new_)?file)$/, { write: PATH }],
  [
    /__(?:edit_(?:file|block)|replace_(?:content|in_files|regex|lines|symbol_body|text_in_file)|insert_(?:at_line|after_symbol|before_symbol)|delete_lines|(?:rename|safe_delete)_symbol)$/,
    { edit: PATH },
  ],
  [/__move_file$/, { move: ["source", "destination"] }],
  [/__delete_file$/, { delete: PATH }],
  [/__search_for_pattern$/, { complete: true, search: "substring_pattern" }],
  [/__search_code$/, { search: "pattern" }],
  [/__start_search$/, { search: "pattern", defaults: { searchType: "files", ignoreCase: true } }],
  [/__interact_with_process$/, { bash: "input" }],
  [/__fetch$/, { complete: true, fetch: "url" }],
  [/^(?!mcp__)|__\w*(?:shell|bash|exec|command|terminal|process|run)\w*$/i, { bash: COMMAND, cwd: ["cwd", "workdir"] }],
];

export const toolNamed = (name: string): Tool => TOOLS.find(([names]) => names.test(name))?.[1] ?? {};
