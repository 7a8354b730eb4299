import { dirname, isAbsolute, join, resolve } from "node:path";
import { fs } from "../builtin.ts";
import { digest } from "../digest.ts";
import { paragraphs } from "../protocol/output.ts";
import { describeError, type Fields } from "../values.ts";
import type { Adapter, Decoded, HostReply } from "./adapter.ts";
import { isShell, textOf, unframe, withResult } from "./finished.ts";
import { STOP_FEEDBACK, toEnvelope } from "./json.ts";
import { callId, decodeCall, platformShell, type ToolTable } from "./tools.ts";
import { recentLines } from "./transcript.ts";

const tools: ToolTable = {
  run_shell_command: { as: platformShell, folder: "dir_path", fields: { is_background: "run_in_background" } },
  read_background_output: { as: "TaskOutput" },
  read_file: { as: "Read" },
  write_file: { as: "Write" },
  replace: { as: "Edit", fields: { allow_multiple: "replace_all" } },
  grep_search: { as: "Grep", fields: { dir_path: "path", include_pattern: "glob" } },
  glob: { as: "Glob", fields: { dir_path: "path" } },
  list_directory: { as: "Glob", fields: { dir_path: "path" }, derive: () => ({ pattern: "*" }) },
  web_fetch: { as: "WebFetch", derive: urlsInPrompt },
  google_web_search: { as: "WebSearch" },
  read_mcp_resource: { as: "ReadMcpResourceTool" },
};

const commonNames: Record<string, string | undefined> = {
  BeforeAgent: "UserPromptSubmit",
  BeforeTool: "PreToolUse",
  AfterTool: "PostToolUse",
  AfterAgent: "Stop",
};

export const gemini: Adapter = {
  name: "gemini",
  title: "Gemini CLI",
  events: {
    SessionStart: ["SessionStart"],
    UserPromptSubmit: ["BeforeAgent"],
    // It takes no context before a call, so that is saved and given after it.
    PreToolUse: ["BeforeTool", "AfterTool"],
    PostToolUse: ["AfterTool"],
    PostToolUseFailure: ["AfterTool"],
    Stop: ["AfterAgent"],
    SessionEnd: ["SessionEnd"],
  },
  tools,
  mcpTools: "mcp_.*",
  can: { ask: false, keepGoing: true, halt: true },
  replacesAt: ["PostToolUse", "PostToolUseFailure"],

  decode(raw, env) {
    const hook_event_name = commonNames[String(raw.hook_event_name)] ?? raw.hook_event_name;
    const { input, toHostInput } = decodeCall(tools, { ...raw, hook_event_name, ...correct(raw) });
    return {
      ...(hook_event_name === "PostToolUse" ? decodeResult(input) : { input }),
      can: { ask: hook_event_name === "PreToolUse" && hasTerminal(raw) },
      projectDir: env.GEMINI_PROJECT_DIR,
      toHostInput,
    };
  },

  encode(reply, raw) {
    if (reply.event === "PreToolUse") return encodeBeforeTool(reply, raw);
    const context = paragraphs(raw.hook_event_name === "AfterTool" ? takeContext(raw) : "", reply.context ?? "");
    if (reply.output !== undefined) return toEnvelope(reply, raw, { block: paragraphs(reply.output, context) });
    const block = reply.decision === "keepGoing" ? STOP_FEEDBACK + reply.reason : reply.reason;
    return toEnvelope(reply, raw, { block, additionalContext: context || undefined });
  },
};

/** The fields that differ from Claude Code's before the table of tools applies. */
function correct(raw: Fields): Fields {
  const { server_name, tool_name } = Object(raw.mcp_context);
  if (server_name) return { tool_name: `mcp__${server_name}__${tool_name}` };
  if (raw.hook_event_name === "AfterAgent") return { last_assistant_message: raw.prompt_response };
  if (typeof raw.prompt === "string") {
    // A headless run puts the context from SessionStart before the prompt.
    const prompt = raw.prompt.replace(/^<hook_context>.*?<\/hook_context>\n\n/s, "");
    return prompt.startsWith(STOP_FEEDBACK) ? { hook_event_name: "StopFeedback" } : { prompt };
  }
  // Its file tools drop the @ that a model copies from a mention, unless a file really has that name.
  const path = Object(raw.tool_input).file_path;
  if (typeof path !== "string" || !path.startsWith("@")) return {};
  const isLiteral = fs.existsSync(resolve(String(raw.cwd), path.replace(/[\\/].*/s, "")));
  return isLiteral ? {} : { tool_input: { ...Object(raw.tool_input), file_path: path.replace(/^@[\\/]*/, "") } };
}

function urlsInPrompt({ prompt = "", url }: Fields): Fields {
  const urls = url
    ? [url]
    : String(prompt)
        .split(/\s+/)
        .filter((word) => word.includes("://"));
  return { url: urls[0] ?? "", urls, prompt };
}

function decodeResult(call: Fields): Pick<Decoded, "input" | "toHostOutput"> {
  const { llmContent, error } = Object(call.tool_response);
  if (!isShell(call)) return { input: withResult(call, { text: textOf(llmContent), succeeded: !error }) };
  const start = /^(?:<untrusted_context>\n)?Output: /;
  const end =
    /(?:\n(?:Exit Code|Signal|Background PIDs): [\w, -]+)*(?:\nProcess Group PGID: \d+)?(?:\n<\/untrusted_context>)?$/;
  const { text, footer, toHostOutput } = unframe(textOf(llmContent), start, end);
  // It gives an exit code only when that is not 0.
  const succeeded = error ? false : footer === undefined ? undefined : !/\n(?:Exit Code|Signal):/.test(footer);
  return { input: withResult(call, { text, succeeded }), toHostOutput };
}

function encodeBeforeTool(reply: HostReply, raw: Fields) {
  const { decision, reason = "", context = "", toolInput } = reply;
  if (decision === "deny") return toEnvelope(reply, raw, { block: paragraphs(reason, context) });
  // It merges the new input into the old, so a field that is to go has to be overwritten.
  const removed = Object.keys(Object(raw.tool_input)).map((key) => [key, null]);
  const tool_input = toolInput && { ...Object.fromEntries(removed), ...toolInput };
  const fault = context && saveContext({ ...raw, tool_input: tool_input ?? raw.tool_input }, context);
  // Its prompt shows the message, and not the reason.
  const isAsking = decision === "ask";
  const message = paragraphs(isAsking ? reason : "", reply.message ?? "", fault) || undefined;
  return toEnvelope({ ...reply, message, ...(isAsking && { raw: { decision } }) }, raw, { tool_input });
}

/** Gemini CLI's own folder for the project, which contains the folder of the transcripts. */
const projectFolder = ({ transcript_path }: Fields) => dirname(dirname(String(transcript_path)));

/**
 * Whether the present prompt was typed in the terminal interface, which alone keeps a history of prompts. A headless
 * run, even one that resumes such a session, would wait for ever for the user's answer.
 */
function hasTerminal(raw: Fields): boolean {
  try {
    const history: Fields[] = JSON.parse(fs.readFileSync(join(projectFolder(raw), "logs.json"), "utf8"));
    const typed = history.findLast(({ sessionId }) => sessionId === raw.session_id)?.message;
    const isPrompt = (line: string) =>
      line.includes('"type":"user","content":[{"text":') && !line.includes(STOP_FEEDBACK.trim());
    if (typed === undefined) return false;
    const prompt = recentLines(raw).findLast(isPrompt) ?? recentLines(raw, 64 * 1024 * 1024).findLast(isPrompt);
    return prompt?.includes(`{"text":${JSON.stringify(typed)}`) === true;
  } catch {
    return false;
  }
}

const contextFile = (raw: Fields) =>
  join(
    projectFolder(raw),
    `hook-context-${digest(process.argv[1] + callId(raw.session_id, raw.tool_name, raw.tool_input))}`,
  );

/** Gives what to tell the user if that fails. */
function saveContext(raw: Fields, context: string): string {
  try {
    if (!isAbsolute(projectFolder(raw))) throw new Error("the session has no transcript");
    fs.mkdirSync(projectFolder(raw), { recursive: true });
    fs.writeFileSync(contextFile(raw), context);
    return "";
  } catch (error) {
    return `This text from a hook did not reach the model (${describeError(error)}): ${context}`;
  }
}

function takeContext(raw: Fields): string {
  const file = contextFile(raw);
  if (!isAbsolute(file) || !fs.existsSync(file)) return "";
  const context = fs.readFileSync(file, "utf8");
  fs.rmSync(file, { force: true });
  return context;
}
