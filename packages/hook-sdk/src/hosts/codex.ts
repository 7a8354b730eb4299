import { tailOf } from "../transcript/tail.ts";
import type { Fields } from "../values.ts";
import { type Adapter, commonEvents } from "./adapter.ts";
import { isShell, textOf, withResult } from "./finished.ts";
import { toEnvelope } from "./json.ts";
import { decodeCall, platformShell, type ToolTable } from "./tools.ts";

const tools: ToolTable = {
  Bash: { as: platformShell },
  apply_patch: { as: "apply_patch" },
  view_image: { as: "Read", fields: { path: "file_path" } },
};

export const codex: Adapter = {
  name: "codex",
  title: "Codex",
  events: commonEvents,
  tools,
  mcpTools: "mcp__.*",
  halts: false,

  decode(raw) {
    const { input, toHostInput } = decodeCall(tools, raw);
    const result = () => ({ text: textOf(raw.tool_response), succeeded: hasSucceeded(input) });
    return {
      input: raw.hook_event_name === "PostToolUse" ? withResult(input, result()) : input,
      // Codex runs a call that a hook asks about.
      can: { ask: false, rewriteInput: Boolean(toHostInput), replaceOutput: true, keepGoing: true },
      // The input's cwd follows the call, but the hook itself starts in the session's folder.
      projectDir: process.cwd(),
      toHostInput,
    };
  },

  encode(reply, raw) {
    const { event, decision, reason, context: additionalContext, toolInput } = reply;
    if (event !== "PreToolUse") return toEnvelope(reply, raw, { block: reply.output ?? reason, additionalContext });
    // Codex takes "allow" only together with a new input, and a new input only together with "allow".
    const permissionDecision = decision === "deny" ? decision : toolInput && "allow";
    const permissionDecisionReason = decision === "deny" ? reason : undefined;
    const specific = { permissionDecision, permissionDecisionReason, updatedInput: toolInput, additionalContext };
    return toEnvelope(reply, raw, specific);
  },
};

/** Codex gives a hook no exit code, but it has usually written it to the transcript by then. */
function hasSucceeded(call: Fields): boolean | undefined {
  if (!isShell(call)) return Object(call.tool_response).isError !== true;
  const lines = typeof call.transcript_path === "string" ? tailOf(call.transcript_path, 512 * 1024) : undefined;
  // Quotes inside the command's own output are escaped, so they cannot pass for these fields.
  const line = lines?.findLast((one) => one.includes(`:${JSON.stringify(call.tool_use_id)},`));
  const code = line?.includes('"type":"CommandExecution"') && /"exit_code":(-?\d+)/.exec(line)?.[1];
  return code ? code === "0" : undefined;
}
