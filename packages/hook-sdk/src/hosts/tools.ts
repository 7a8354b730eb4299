import { resolve } from "node:path";
import { digest } from "../digest.ts";
import { type Fields, isObject } from "../values.ts";
import type { Decoded } from "./adapter.ts";
import { splitPatch } from "./patch.ts";

/** How one of a host's tools translates to the common shape. */
interface Tool {
  /** Its common name. */
  as: string;
  /** The common names of the fields that the host names differently. */
  fields?: Readonly<Record<string, string>>;
  /** The field that gives the call a working folder of its own. */
  folder?: string;
  /** Fields that have to be worked out. A call that has any cannot be rewritten. */
  derive?(input: Fields): Fields;
}

/** By the host's own names. A tool that is not listed keeps its name and its input. */
export type ToolTable = Readonly<Record<string, Tool>>;

/** The common name of a shell tool that uses the platform's own shell. */
export const platformShell = process.platform === "win32" ? "PowerShell" : "Bash";

type Call = Pick<Decoded, "input" | "toHostInput">;

/** Puts the tool call of an event into the common shape. An event without one is returned as it is. */
export function decodeCall(table: ToolTable, event: Fields): Call {
  const { tool_name: name, tool_input: given, session_id } = event;
  if (typeof name !== "string" || !isObject(given)) return { input: event };
  const tool = (Object.hasOwn(table, name) && table[name]) || { as: name };
  const renamed = renameKeys(given, tool.fields ?? {});
  const tool_input = { ...renamed, ...tool.derive?.(renamed) };

  const folder = tool.folder && given[tool.folder];
  const cwd = typeof folder === "string" ? resolve(String(event.cwd), folder) : event.cwd;
  // Claude Code gives hooks an absolute path. What a host makes of a leading ~ is its own affair.
  if (Object.hasOwn(table, name) && typeof tool_input.file_path === "string" && !tool_input.file_path.startsWith("~")) {
    tool_input.file_path = resolve(String(cwd), tool_input.file_path);
  }
  const tool_use_id = event.tool_use_id ?? callId(session_id, name, given);
  const input = { ...event, cwd, tool_name: tool.as, tool_input, tool_use_id };

  if (tool.as === "apply_patch") {
    const isDone = event.hook_event_name !== "PreToolUse";
    return { input: { ...input, tool_parts: splitPatch(String(tool_input.command), String(cwd), isDone) } };
  }
  return { input, toHostInput: tool.derive ? undefined : (changed) => toHostFields(tool, changed) };
}

/** Stands in where a host numbers no calls. It is the same before and after a call, and for a repeat of it. */
export const callId = (session: unknown, tool: unknown, input: unknown): string =>
  `call_${digest(JSON.stringify([session, tool, input]))}`;

export const toHostFields = ({ fields = {} }: Tool, input: Fields): Fields =>
  renameKeys(input, Object.fromEntries(Object.entries(fields).map(([own, common]) => [common, own])));

/** A renamed field wins over a stray one that already has its new name, because the host uses only the former. */
function renameKeys(input: Fields, names: Readonly<Record<string, string>>): Fields {
  const entries = Object.entries(input);
  return Object.fromEntries([
    ...entries.filter(([key]) => !Object.hasOwn(names, key)),
    ...entries.filter(([key]) => Object.hasOwn(names, key)).map(([key, value]) => [names[key], value]),
  ]);
}

/** The common name of an MCP tool whose host joins the server's name and the tool's with a character that both may contain. */
export function mcpName(name: string, separator: string, servers: readonly string[]): string | undefined {
  const [server] = servers.filter((one) => name.startsWith(one + separator)).sort((a, b) => b.length - a.length);
  return server && `mcp__${server}__${name.slice(server.length + 1)}`;
}
