import * as z from "zod/mini";
import { SERVER_NAME } from "./tools/server.ts";

export interface Usage {
  inputTokens: number;
  cachedInputTokens: number;
  outputTokens: number;
  reasoningTokens: number;
}

/** Progress of a turn. A `message` is provisional: only the result of `runCodex` is the reply. */
export type CodexEvent =
  | { type: "started" }
  | { type: "reasoning" | "message"; text: string }
  | { type: "warning" | "error" | "failed"; message: string }
  | { type: "tool"; name: string; error?: string }
  | { type: "completed"; usage: Usage };

/** What the events so far add up to. */
export type Turn =
  | { state: "running"; text?: string; errors: string[] }
  | { state: "completed"; text?: string; usage: Usage }
  | { state: "failed"; message: string };

export const NEW_TURN: Turn = { state: "running", errors: [] };

/** Reads one line of `codex exec --json`. Lines of any other kind give undefined. */
export function readEvent(line: string): CodexEvent | undefined {
  const { data } = wireEvent.safeParse(parseJson(line));
  switch (data?.type) {
    case "turn.started":
      return { type: "started" };
    case "item.completed":
      if (data.item.type === "error") return { type: "warning", message: data.item.message };
      if (data.item.type === "mcp_tool_call") return readToolCall(data.item);
      return { type: data.item.type === "reasoning" ? "reasoning" : "message", text: data.item.text };
    case "error":
      return { type: "error", message: data.message };
    case "turn.failed":
      return { type: "failed", message: data.error.message };
    case "turn.completed":
      return { type: "completed", usage: readUsage(data.usage) };
    default:
      return undefined;
  }
}

export function advance(turn: Turn, event: CodexEvent): Turn {
  if (turn.state !== "running") return turn;
  switch (event.type) {
    case "message":
      return { ...turn, text: event.text };
    case "tool":
      // The provider has answered since the last error, and what was said before a tool call is not the answer.
      return NEW_TURN;
    case "error":
      // Codex starts over after a cut stream, so what it said before is not its answer.
      return { state: "running", errors: [...turn.errors.slice(-1), event.message] };
    case "completed":
      return { state: "completed", text: turn.text, usage: event.usage };
    case "failed":
      return { state: "failed", message: event.message };
    default:
      return turn;
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function readToolCall({ server, tool: name, status, error }: z.infer<typeof toolCall>): CodexEvent | undefined {
  // Codex's own tools for MCP resources fail as a matter of course, since the server has none.
  if (server !== SERVER_NAME || name.includes("_mcp_resource")) return undefined;
  return status === "completed" ? { type: "tool", name } : { type: "tool", name, error: error?.message || status };
}

const readUsage = (counts: Record<string, number>): Usage => ({
  inputTokens: counts.input_tokens ?? 0,
  cachedInputTokens: counts.cached_input_tokens ?? 0,
  outputTokens: counts.output_tokens ?? 0,
  reasoningTokens: counts.reasoning_output_tokens ?? 0,
});

const toolCall = z.object({
  type: z.literal("mcp_tool_call"),
  server: z.string(),
  tool: z.string(),
  status: z.string(),
  error: z.catch(z.nullish(z.object({ message: z.string() })), null),
});

const wireEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("turn.started") }),
  z.object({
    type: z.literal("item.completed"),
    item: z.discriminatedUnion("type", [
      // An unreadable last message must not let an earlier one pass for the reply.
      z.object({ type: z.enum(["agent_message", "reasoning"]), text: z.catch(z.string(), "") }),
      z.object({ type: z.literal("error"), message: z.string() }),
      toolCall,
    ]),
  }),
  z.object({ type: z.literal("error"), message: z.catch(z.string(), "") }),
  z.object({ type: z.literal("turn.failed"), error: z.catch(z.object({ message: z.string() }), { message: "" }) }),
  z.object({ type: z.literal("turn.completed"), usage: z.catch(z.record(z.string(), z.catch(z.number(), 0)), {}) }),
]);
