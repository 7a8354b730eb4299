import { fs } from "../builtin.ts";
import type { Host } from "../context.ts";
import type { Fields } from "../values.ts";
import { type Adapter, commonEvents, type Decoded } from "./adapter.ts";
import { isShell, textOf, withResult } from "./finished.ts";
import { toEnvelope } from "./json.ts";
import { decodeCall, platformShell, type ToolTable } from "./tools.ts";
import { recentLines } from "./transcript.ts";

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
  // Codex runs a call that a hook asks about.
  can: { ask: false, keepGoing: true, halt: false },
  replacesAt: ["PostToolUse", "PostToolUseFailure"],

  decode(raw, env) {
    const { input, toHostInput } = decodeCall(tools, { ...raw, ...withServerName(raw.tool_name, env) });
    return {
      ...(raw.hook_event_name === "PostToolUse" ? decodeResult(input) : { input }),
      // The input's cwd follows the call, but the hook itself starts in the session's folder.
      projectDir: process.cwd(),
      toHostInput,
      hasSeen: async (earlier) => hasSeen(raw, earlier),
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

/** Codex writes the hyphens in an MCP server's name as underscores. Its settings have the name that other agents use. */
function withServerName(tool: unknown, env: Host["env"]): Fields {
  if (typeof tool !== "string" || !tool.startsWith("mcp__")) return {};
  const files = [".codex", env.CODEX_HOME || `${env.HOME ?? env.USERPROFILE}/.codex`].map(
    (one) => `${one}/config.toml`,
  );
  const text = files.map((file) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "")).join("\n");
  const servers = Array.from(text.matchAll(/^[ \t]*\[mcp_servers\.["']?([\w-]+)/gm), ([, name]) => `mcp__${name}__`);
  const server = servers.find((one) => tool.startsWith(one.replaceAll("-", "_")));
  return server ? { tool_name: server + tool.slice(server.length) } : {};
}

function decodeResult(call: Fields): Pick<Decoded, "input" | "toHostOutput"> {
  const text = textOf(call.tool_response);
  if (!isShell(call))
    return { input: withResult(call, { text, succeeded: Object(call.tool_response).isError !== true }) };
  const code = exitCodeOf(call);
  if (code === undefined) return { input: withResult(call, { text, succeeded: undefined }) };
  const toHostOutput = (output: string) => `Process exited with code ${code}\nOutput:\n${output}`;
  return { input: withResult(call, { text, succeeded: code === "0" }), toHostOutput };
}

/** Codex gives a hook no exit code. It writes one to the transcript, which on a busy machine can lag a little. */
function exitCodeOf(call: Fields): string | undefined {
  const id = JSON.stringify(call.tool_use_id);
  for (const end = Date.now() + 500; ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)) {
    // Quotes inside the command's own output are escaped, so they cannot pass for these fields.
    const lines = recentLines(call).filter((line) => line.includes(`id":${id}`));
    const finished = lines.findLast((line) => line.includes('"type":"CommandExecution"'));
    if (finished || lines.length === 0 || Date.now() > end) return /"exit_code":(-?\d+)/.exec(finished ?? "")?.[1];
  }
}

/** The transcript has a line for each call and one for its output, and a message's calls come before their outputs. */
function hasSeen(call: Fields, earlier: string): boolean {
  const lines = recentLines(call);
  const isOf = (id: unknown) => (line: string) => line.includes(`"call_id":${JSON.stringify(id)}`);
  const present = lines.findLastIndex(isOf(call.tool_use_id));
  const before = present < 0 ? lines : lines.slice(0, present);
  return !lines.some(isOf(earlier)) || before.filter(isOf(earlier)).some((line) => line.includes('_call_output"'));
}
