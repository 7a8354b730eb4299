import { fs } from "../builtin.ts";
import type { Host } from "../context.ts";
import { jsonOutput } from "../protocol/command.ts";
import { asJson, type Fields, isObject } from "../values.ts";
import { type Adapter, commonEvents } from "./adapter.ts";
import { isShell, unframe, withResult } from "./finished.ts";
import { STOP_FEEDBACK } from "./json.ts";
import { decodeCall, mcpName, platformShell, type ToolTable } from "./tools.ts";

const firstPath = ({ paths }: Fields) => (paths ? { paths: [paths].flat(), path: [paths].flat()[0] } : {});

/** For hooks that are registered under Claude Code's event names, Copilot CLI uses its tool names, but not its fields. */
const tools: ToolTable = {
  Bash: { as: platformShell },
  read_bash: { as: "TaskOutput" },
  read_powershell: { as: "TaskOutput" },
  Read: { as: "Read", fields: { path: "file_path" } },
  Write: { as: "Write", fields: { path: "file_path", file_text: "content" } },
  Edit: { as: "Edit", fields: { path: "file_path", old_str: "old_string", new_str: "new_string" } },
  apply_patch: { as: "apply_patch" },
  Grep: { as: "Grep", derive: firstPath },
  Glob: { as: "Glob", derive: firstPath },
  WebFetch: { as: "WebFetch", derive: () => ({ prompt: "" }) },
};

export const copilot: Adapter = {
  name: "copilot",
  title: "Copilot CLI",
  events: { ...commonEvents, PostToolUseFailure: ["PostToolUse", "PostToolUseFailure"] },
  tools,
  mcpTools: ".*-.*",
  can: { ask: true, keepGoing: true, halt: false },
  replacesAt: ["PostToolUse", "PostToolUseFailure"],

  decode(raw, env) {
    const { input, toHostInput } = decodeCall(tools, { ...raw, ...correct(raw, env) });
    return {
      ...(raw.hook_event_name === "PostToolUse" ? decodeResult(input) : { input }),
      // Only a command that fails is reported like a success, and only then can the output be replaced.
      can: raw.hook_event_name === "PostToolUseFailure" ? { replaceOutput: false } : {},
      projectDir: env.COPILOT_PROJECT_DIR,
      toHostInput,
    };
  },

  encode(reply) {
    const { event, decision, reason, output, message } = reply;
    const answer = asJson({
      ...reply.raw,
      ...(event === "PreToolUse"
        ? { permissionDecision: decision, permissionDecisionReason: reason, modifiedArgs: reply.toolInput }
        : decision && { decision: "block", reason: event === "Stop" ? STOP_FEEDBACK + reason : reason }),
      ...(output !== undefined && { modifiedResult: { resultType: "success", textResultForLlm: output } }),
      additionalContext: reply.context,
    });
    // It has no field for a message to the user, but it shows a line of progress that precedes the answer.
    const progress = jsonOutput(message ? { type: "progress", message } : {}).stdout;
    const encoded = jsonOutput(answer);
    return { ...encoded, stdout: progress + encoded.stdout };
  },
};

/** The fields that differ from Claude Code's before the table of tools applies. */
function correct({ tool_name, tool_input, prompt, source }: Fields, env: Host["env"]): Fields {
  if (String(prompt).startsWith(STOP_FEEDBACK)) return { hook_event_name: "StopFeedback" };
  if (source === "new") return { source: "startup" };
  // A GPT model's patch is an Edit whose input is the bare text.
  if (tool_name === "Edit" && !(isObject(tool_input) && "path" in tool_input)) {
    return { tool_name: "apply_patch", tool_input: { command: Object(tool_input).input ?? tool_input } };
  }
  if (typeof tool_name !== "string" || !tool_name.includes("-")) return {};
  // Only MCP tools have a hyphen. A server that no file names, such as a plugin's, is taken to end at the first.
  return { tool_name: mcpName(tool_name, "-", [...mcpServers(env), tool_name.slice(0, tool_name.indexOf("-"))]) };
}

function mcpServers({ COPILOT_HOME, COPILOT_PROJECT_DIR: project, HOME, USERPROFILE }: Host["env"]): string[] {
  const home = COPILOT_HOME || `${HOME ?? USERPROFILE}/.copilot`;
  const named = [`${home}/mcp-config.json`, `${project}/.mcp.json`, `${project}/.github/mcp.json`].flatMap((file) => {
    try {
      return Object.keys(JSON.parse(fs.readFileSync(file, "utf8").trim()).mcpServers);
    } catch {
      return [];
    }
  });
  return ["github-mcp-server", ...named];
}

function decodeResult({ tool_result, ...call }: Fields) {
  const content = String(Object(tool_result).text_result_for_llm ?? "");
  if (!isShell(call)) return { input: withResult(call, { text: content, succeeded: true }) };
  const { text, footer, toHostOutput } = unframe(content, /^/, /\n?<shellId: \S+ completed with exit code -?\d+>$/);
  return { input: withResult(call, { text, succeeded: footer?.endsWith(" 0>") }), toHostOutput };
}
