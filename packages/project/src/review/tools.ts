export const EDIT_TOOLS = ["Write", "Edit", "NotebookEdit"] as const;

export const MCP_EDIT_TOOL = /^mcp__.+__edit_file$/;

// No `i` flag: the host's matchers have none, so it would have to start a hook for every tool.
export const THINKING_TOOL = /^mcp__.*(?:(?:[Ss]equential|[Ss]hannon)[-_]?[Tt]hinking|[Aa]ctor[-_]?[Cc]ritic)/;

export const isEditTool = (name: string): boolean =>
  EDIT_TOOLS.some((tool) => tool === name) || MCP_EDIT_TOOL.test(name);

/** The first of these fields that holds text. The input and result of an MCP tool can have any shape. */
export function textIn(fields: unknown, ...names: string[]): string | undefined {
  return names.map((name) => Object(fields)[name]).find((value) => typeof value === "string");
}
