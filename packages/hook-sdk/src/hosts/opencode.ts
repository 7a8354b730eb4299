import type { Fields } from "../values.ts";
import type { Adapter, HostReply } from "./adapter.ts";
import { isShell, textOf, withResult } from "./finished.ts";
import { decodeCall, mcpName, type ToolTable } from "./tools.ts";

const file = { filePath: "file_path" };
const tools: ToolTable = {
  bash: { as: "Bash", folder: "workdir" },
  read: { as: "Read", fields: file },
  write: { as: "Write", fields: file },
  edit: {
    as: "Edit",
    fields: { ...file, oldString: "old_string", newString: "new_string", replaceAll: "replace_all" },
  },
  apply_patch: { as: "apply_patch", fields: { patchText: "command" } },
  grep: { as: "Grep", fields: { include: "glob" } },
  glob: { as: "Glob" },
  webfetch: { as: "WebFetch", derive: () => ({ prompt: "" }) },
  websearch: { as: "WebSearch" },
  task: { as: "Agent" },
};

/** The two arguments of one of OpenCode's plugin hooks, and what the plugin knows besides. */
export interface OpenCodeEvent extends Fields {
  /** The common name of the event. */
  event: string;
  input: Fields;
  output: Fields;
  directory: string;
  /** The session that the user talks to, which differs from the input's in a subagent. */
  mainSession: string;
  mcpServers: string[];
  /** `opencode run` ends with its first turn. */
  isOneTurn: boolean;
}

/** OpenCode runs hooks in its own process, so `toOpenCodePlugin` carries the reply out and nothing is encoded. */
export const opencode: Adapter<HostReply> = {
  name: "opencode",
  title: "OpenCode",
  events: {
    SessionStart: ["chat.message"],
    UserPromptSubmit: ["chat.message"],
    PreToolUse: ["tool.execute.before"],
    PostToolUse: ["tool.execute.after"],
    PostToolUseFailure: ["tool.execute.after", "message.part.updated"],
    Stop: ["session.idle"],
  },
  tools,
  mcpTools: ".*_.*",
  can: { ask: false, keepGoing: true, halt: false },
  replacesAt: ["PostToolUse", "PostToolUseFailure"],

  decode(raw) {
    const { event, input: given, output, directory, mainSession, mcpServers, isOneTurn } = raw as OpenCodeEvent;
    const { input, toHostInput } = decodeCall(tools, {
      hook_event_name: event,
      session_id: mainSession,
      cwd: directory,
      ...(given.sessionID !== mainSession && { agent_id: given.sessionID }),
      ...(typeof given.tool === "string" && {
        tool_name: Object.hasOwn(tools, given.tool) ? given.tool : (mcpName(given.tool, "_", mcpServers) ?? given.tool),
        tool_input: given.args ?? output.args,
        tool_use_id: given.callID,
      }),
      ...fieldsOf(event, given, output),
    });
    const result = () => ({ text: textOf(output.output ?? output), succeeded: hasSucceeded(input, output) });
    return {
      input: event === "PostToolUse" ? withResult(input, result()) : input,
      can: { keepGoing: !isOneTurn, replaceOutput: event === "PostToolUse" },
      projectDir: directory,
      toHostInput,
    };
  },

  encode: (reply) => reply,
};

function fieldsOf(event: string, given: Fields, output: Fields): Fields {
  if (event === "SessionStart") return { source: given.isNew ? "startup" : "resume" };
  if (event === "Stop") return { stop_hook_active: given.wasKeptGoing === true };
  if (event === "PostToolUseFailure") return { error: output.error };
  if (event !== "UserPromptSubmit") return {};
  return { prompt: textOf([output.parts].flat().filter((part) => !Object(part).synthetic)) };
}

function hasSucceeded(call: Fields, { metadata, isError }: Fields): boolean {
  return isShell(call) ? Object(metadata).exit === 0 : isError !== true;
}
