import { toBlocks, toText } from "../content.ts";

type Block = { text: string } | { tool: string; input: object; id?: string };

/** One message of the model: a block, or several at once. A string is short for `{ text }`. */
export type Step = string | Block | readonly Block[];

/** A list of steps, or a function that picks each. When it gives none, the model says "done". */
type Steps =
  readonly Step[] | ((request: ModelRequest, body: RequestBody) => Step | undefined | Promise<Step | undefined>);

/** The main agent's steps, or those of each speaker. Every subagent starts at the first of its steps. */
export type Script = Steps | { main?: Steps; subagent?: Steps; summariser?: Steps };

export interface RequestBody {
  model: string;
  system?: unknown;
  tools?: { name: string }[];
  messages: { role: string; content: unknown }[];
}

/** What was new in one request. The conversation before it is not kept, so long sessions stay small. */
export interface ModelRequest {
  from: "main" | "subagent" | "summariser";
  agentId?: string;
  /** Counts from 0, for each agent by itself. */
  index: number;
  /** All that the model was sent after its previous message, in any role. */
  told: string;
  results: { id: string; text: string; isError: boolean }[];
  /** By `performance.now()`: when the request had arrived, and when it was answered. */
  at: number;
  answeredAt?: number;
}

export function readRequest(
  { messages }: RequestBody,
  agentId: string | undefined,
): Omit<ModelRequest, "index" | "at"> {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const blocks = fresh.flatMap(({ content }) => toBlocks(content));
  const told = toText(blocks);
  const summarises = /^CRITICAL: Respond with TEXT ONLY.*Your task is to create a detailed summary/ms.test(told);
  return {
    from: summarises ? "summariser" : agentId ? "subagent" : "main",
    agentId,
    told,
    results: blocks
      .filter(({ type }) => type === "tool_result")
      .map((block) => ({ id: String(block.tool_use_id), text: toText([block]), isError: block.is_error === true })),
  };
}

export async function pickStep(script: Script, request: ModelRequest, body: RequestBody): Promise<Step | undefined> {
  const steps = (typeof script === "function" || "length" in script ? { main: script } : script)[request.from];
  return typeof steps === "function" ? steps(request, body) : steps?.[request.index];
}
