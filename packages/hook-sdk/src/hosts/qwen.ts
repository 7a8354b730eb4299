import type { Fields } from "../values.ts";
import { type Adapter, commonEvents } from "./adapter.ts";
import { isShell, textOf, unframe, withResult } from "./finished.ts";
import { toEnvelope } from "./json.ts";
import { decodeCall, type ToolTable } from "./tools.ts";

const tools: ToolTable = {
  run_shell_command: { as: "Bash", folder: "directory", fields: { is_background: "run_in_background" } },
  monitor: { as: "Monitor", folder: "directory" },
  read_file: { as: "Read" },
  write_file: { as: "Write" },
  edit: { as: "Edit" },
  notebook_edit: { as: "NotebookEdit" },
  grep_search: { as: "Grep" },
  glob: { as: "Glob" },
  list_directory: { as: "Glob", derive: () => ({ pattern: "*" }) },
  web_fetch: { as: "WebFetch" },
  web_search: { as: "WebSearch" },
  agent: { as: "Agent" },
  read_mcp_resource: { as: "ReadMcpResourceTool" },
};

export const qwen: Adapter = {
  name: "qwen",
  title: "Qwen Code",
  events: { ...commonEvents, PostToolUseFailure: ["PostToolUseFailure"] },
  tools,
  mcpTools: "mcp__.*",
  halts: true,

  decode(raw, env) {
    const { input, toHostInput } = decodeCall(tools, raw);
    const replaceOutput = raw.hook_event_name !== "PostToolUseFailure";
    return {
      ...(raw.hook_event_name === "PostToolUse" ? decodeResult(input) : { input }),
      can: { ask: true, rewriteInput: Boolean(toHostInput), replaceOutput, keepGoing: true },
      projectDir: env.QWEN_PROJECT_DIR,
      toHostInput,
    };
  },

  encode(reply, raw) {
    const { event, decision, reason, output, context: additionalContext } = reply;
    if (event === "PreToolUse") {
      const specific = {
        permissionDecision: decision,
        permissionDecisionReason: reason,
        updatedInput: reply.toolInput,
      };
      return toEnvelope(reply, raw, { ...specific, additionalContext });
    }
    const updatedToolOutput = output === undefined ? undefined : { llmContent: output };
    return toEnvelope(reply, raw, { block: reason, updatedToolOutput, additionalContext });
  },
};

function decodeResult(call: Fields) {
  const content = textOf(Object(call.tool_response).llmContent);
  if (!isShell(call)) return { input: withResult(call, { text: content, succeeded: true }) };
  const start = /^(?:.*\n){0,3}?Output \(stdout and stderr combined\): /;
  const { text, footer, toHostOutput } = unframe(content, start, /\nExecution Error: .*\nExit Code: .*(?:\n.*){2}$/);
  // It reports some exit codes other than 0, such as grep's 1, as a success.
  const succeeded = footer?.includes("\nExit Code: 0\n");
  return { input: withResult(call, { text, succeeded }), toHostOutput };
}
