import type { ToolEdit } from "@reflexkit/review-gate";

export const EDIT_TOOLS = ["Write", "Edit", "NotebookEdit"] as const;

export const MCP_EDIT_TOOL = /^mcp__.+__edit_file$/;

// No `i` flag: the host's matchers have none, so it would have to start a hook for every tool.
export const THINKING_TOOL = /^mcp__.*(?:(?:[Ss]equential|[Ss]hannon)[-_]?[Tt]hinking|[Aa]ctor[-_]?[Cc]ritic)/;

export const isEditTool = (name: string): boolean =>
  EDIT_TOOLS.some((tool) => tool === name) || MCP_EDIT_TOOL.test(name);

/** The first of these fields that contains text. The input and result of an MCP tool can have any shape. */
export function textIn(fields: unknown, ...names: string[]): string | undefined {
  return names.map((name) => Object(fields)[name]).find((value) => typeof value === "string");
}

/** The file that an edit tool wrote, with its text before and after where the result tells. */
export function editOf(input: unknown, result: unknown): ToolEdit | undefined {
  const path = textIn(input, "file_path", "notebook_path", "path", "target_file");
  const before = textIn(result, "type") === "create" ? null : textIn(result, "originalFile", "original_file");
  const [from, to = ""] = [textIn(result, "oldString"), textIn(result, "newString")];
  const replace = Object(result).replaceAll ? "replaceAll" : "replace";
  // An empty replacement may also take the line's end with it, so that file is read instead.
  const replaced = from && to && before?.includes(from) ? before[replace](from, () => to) : undefined;
  const written = textIn(result, "filePath") && textIn(result, "content");
  return path ? { path, before, after: replaced ?? written } : undefined;
}
