import * as z from "zod/mini";

/** A read-only function that the model may call. It runs in your process. If it throws, the turn fails. */
export interface Tool {
  name: string;
  description: string;
  /** The JSON Schema of the input. The model may not keep to it. */
  parameters: { type: "object"; [keyword: string]: unknown };
  run(input: Record<string, unknown>): string | Promise<string>;
}

/** The part of the Model Context Protocol (MCP) that offers tools, without a transport. */
export interface ToolServer {
  /** Answers a JSON-RPC message. A notification has no answer. */
  answer(message: unknown): Promise<object | undefined>;
  /** Records that the tools do not work. */
  fail(cause: string): void;
  /** Aborted, with the cause as its reason, once the tools have failed. */
  failed: AbortSignal;
  /** Whether the program has asked for the list of tools. */
  wasListed(): boolean;
}

export const SERVER_NAME = "caller_tools";

/** Without these hints, Codex refuses every call. */
const READ_ONLY = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
const METHOD_NOT_FOUND = -32601;

const request = z.object({
  id: z.union([z.string(), z.number()]),
  method: z.string(),
  params: z.catch(
    z.partial(
      z.object({ protocolVersion: z.string(), name: z.string(), arguments: z.record(z.string(), z.unknown()) }),
    ),
    {},
  ),
});

export function toolServer(tools: readonly Tool[]): ToolServer {
  const failure = new AbortController();
  let wasListed = false;

  async function call(name: string | undefined, input: Record<string, unknown>): Promise<string> {
    try {
      return (await tools.find((tool) => tool.name === name)?.run(input)) ?? "There is no such tool.";
    } catch (error) {
      failure.abort(`The tool ${name} failed: ${error instanceof Error ? error.message : error}`);
      return "The tool failed.";
    }
  }

  async function resultOf({ method, params }: z.infer<typeof request>): Promise<object | undefined> {
    switch (method) {
      case "initialize": {
        const serverInfo = { name: SERVER_NAME, version: "1" };
        return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
      }
      case "tools/list":
        wasListed = true;
        return {
          tools: tools.map(({ name, description, parameters: inputSchema }) => ({
            ...{ name, description, inputSchema },
            annotations: READ_ONLY,
          })),
        };
      case "tools/call":
        return { content: [{ type: "text", text: await call(params.name, params.arguments ?? {}) }] };
      case "ping":
        return {};
      default:
        return undefined;
    }
  }

  return {
    async answer(message) {
      const { data } = request.safeParse(message);
      if (!data) return undefined;
      const result = await resultOf(data);
      const body = result ? { result } : { error: { code: METHOD_NOT_FOUND, message: "Method not found" } };
      return { jsonrpc: "2.0", id: data.id, ...body };
    },
    fail: (cause) => failure.abort(cause),
    failed: failure.signal,
    wasListed: () => wasListed,
  };
}
