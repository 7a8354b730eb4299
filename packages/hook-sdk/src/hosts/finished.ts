import { toText } from "../content.ts";
import type { ToolResult } from "../result.ts";
import { type Fields, isObject } from "../values.ts";
import type { Decoded } from "./adapter.ts";

export const isShell = ({ tool_name }: Fields): boolean => tool_name === "Bash" || tool_name === "PowerShell";

/** Gives a decoded call its result, as PostToolUse or as PostToolUseFailure. */
export function withResult({ tool_response, error, ...call }: Fields, { text, succeeded }: ToolResult): Fields {
  if (succeeded === false) return { ...call, hook_event_name: "PostToolUseFailure", error: text };
  return { ...call, hook_event_name: "PostToolUse", tool_response: toResponse(call, text, succeeded) };
}

function toResponse(call: Fields, text: string, succeeded: true | undefined): unknown {
  if (isShell(call))
    return { stdout: text, stderr: "", interrupted: false, ...(!succeeded && { exitCodeUnknown: true }) };
  if (call.tool_name === "Read") return { type: "text", file: { content: text } };
  if (call.tool_name === "Grep") return { content: text };
  if (call.tool_name === "WebFetch") return { result: text };
  return String(call.tool_name).startsWith("mcp__") ? [{ type: "text", text }] : { text };
}

/** The text of a result that is a string, a list of parts, or the result of an MCP tool. */
export function textOf(result: unknown): string {
  if (!isObject(result)) return toText(Array.isArray(result) ? result.map(toPart) : result);
  const structured = result.structuredContent && JSON.stringify(result.structuredContent);
  return [textOf(result.content ?? result.text), structured].filter(Boolean).join("\n");
}

const toPart = (part: unknown) => (typeof part === "string" ? { text: part } : (Object(part).resource ?? part));

/**
 * Separates a command's output from what the host wrote around it. `start` ends where the output begins, and the last
 * line that matches `end` follows it. A text without that frame is all output, and its `footer` is `undefined`.
 */
export function unframe(framed: string, start: RegExp, end: RegExp): Unframed {
  const head = start.exec(framed)?.[0];
  // A frame's footer is short, and searching all of a long output for it could take quadratic time.
  const footer = end.exec(framed.slice(-2000))?.[0];
  if (head === undefined || footer === undefined) return { text: framed };
  const text = framed.slice(head.length, framed.length - footer.length);
  return { text, footer, toHostOutput: (replaced) => head + replaced + footer };
}

type Unframed = Pick<Decoded, "toHostOutput"> & { text: string; footer?: string };
