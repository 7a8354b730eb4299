import { paragraphs } from "../protocol/output.ts";
import type { Fields } from "../values.ts";
import { type Adapter, commonEvents, type HostReply } from "./adapter.ts";
import { isShell, textOf, unframe, withResult } from "./finished.ts";
import { toEnvelope } from "./json.ts";
import { decodeCall, type ToolTable } from "./tools.ts";
import { recentLines } from "./transcript.ts";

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
  can: { ask: true, keepGoing: true, halt: true },
  replacesAt: ["PostToolUse"],

  decode(raw, env) {
    const { input, toHostInput } = decodeCall(tools, { ...raw, tool_use_id: raw.tool_call_id ?? raw.tool_use_id });
    return {
      ...(raw.hook_event_name === "PostToolUse" ? decodeResult(input) : { input }),
      projectDir: env.QWEN_PROJECT_DIR,
      toHostInput,
      // The transcript has one line for each of the model's messages.
      hasSeen: async (earlier) =>
        !recentLines(raw).some((line) =>
          [earlier, input.tool_use_id].every((id) => line.includes(`"id":${JSON.stringify(id)}`)),
        ),
    };
  },

  encode(given, raw) {
    const reply = given.event === "Stop" ? given : passOnMessage(given);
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

/** Qwen Code shows a hook's message only at a stop. It does show a reason, and otherwise the model has to pass it on. */
function passOnMessage({ message, ...reply }: HostReply): HostReply {
  if (!message) return reply;
  if (reply.reason) return { ...reply, reason: paragraphs(reply.reason, message) };
  return { ...reply, context: paragraphs(reply.context ?? "", `Tell the user: ${message}`) };
}

function decodeResult(call: Fields) {
  const content = textOf(Object(call.tool_response).llmContent);
  if (!isShell(call)) return { input: withResult(call, { text: content, succeeded: true }) };
  const start = /^(?:.*\n){0,3}?Output \(stdout and stderr combined\): /;
  // Advice to the model may follow the footer.
  const end = /\nExecution Error: .*\nExit Code: (?![\s\S]*\nExit Code: )[\s\S]*$/;
  const { text, footer, toHostOutput } = unframe(content, start, end);
  // It reports some exit codes other than 0, such as grep's 1, as a success.
  const succeeded = footer?.includes("\nExit Code: 0\n");
  return { input: withResult(call, { text, succeeded }), toHostOutput };
}
