import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { type Format, schemaProblem } from "./strict-mode.ts";

/** What the model does in answer to one request. A string is its reply. */
export type Step =
  | string
  | {
      /** One message, or several. */
      text?: string | string[];
      /** A call of a function (`arguments`) or of a free-form tool (`input`). One of your `tools` goes by its name. */
      tool?: { name: string; arguments: object; namespace?: string } | { name: string; input: string };
      /** How the stream ends instead of completing: dropped, never, or with an error. */
      end?: "cut" | "hang" | { code: string; message: string };
    }
  | { status: number; body?: object; headers?: Record<string, string> };

/** One step for every request, a list whose last step repeats, or a function, which may take its time. */
export type Script = Step | Step[] | ((request: ModelRequest) => Step | Promise<Step>);

export interface ModelRequest {
  /** Counted from 0. */
  index: number;
  /** The size of the body. */
  bytes: number;
  headers: IncomingHttpHeaders;
  /** The body as it was sent: search this to show that something never left. */
  raw: string;
  body: { model: string; input: InputItem[]; [key: string]: unknown };
  /** The last user message. */
  prompt: string;
  toolOutputs: string[];
}

export interface ScriptedServer {
  /** `http://127.0.0.1:PORT`. The API is under `/v1`. */
  origin: string;
  /** May be replaced at any time. */
  script: Script;
  /** The model calls so far. */
  requests: ModelRequest[];
  /** Every other request, such as "GET /v1/models". */
  otherRequests: string[];
  /** The most model calls that were open at once. */
  peak: number;
  /** Resolves once the model call with this index has arrived. */
  request(index: number): Promise<ModelRequest>;
  close(): Promise<void>;
}

type Content = string | { text?: string }[];
type OfferedTool = { name?: string; tools?: OfferedTool[] };
type InputItem = { type?: string; role?: string; content?: Content; output?: Content };

/** Serves as much of the Responses API as `codex exec` needs, on loopback only. */
export async function scriptedServer(script: Script = "PASS"): Promise<ScriptedServer> {
  let open = 0;
  const http = createServer((incoming, response) =>
    handle(incoming, response).catch((error: unknown) =>
      response.writeHead(400).end(JSON.stringify({ error: { message: `The script failed: ${error}` } })),
    ),
  );
  // The built-in provider tries a WebSocket first; 426 makes it use HTTP at once.
  http.on("upgrade", (_, socket) =>
    socket.on("error", () => {}).end("HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"),
  );
  await once(http.listen(0, "127.0.0.1"), "listening");

  const server: ScriptedServer = {
    origin: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    script,
    requests: [],
    otherRequests: [],
    peak: 0,
    request: async (index) => server.requests[index] ?? (await once(http, `model-call-${index}`))[0],
    close: () => new Promise((resolve) => http.close(() => resolve()).closeAllConnections()),
  };

  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    if (incoming.method !== "POST" || !/\/responses(\?|$)/.test(incoming.url ?? "")) {
      server.otherRequests.push(`${incoming.method} ${incoming.url}`);
      return void response.writeHead(404).end("{}");
    }
    const request = readRequest(server.requests.length, incoming.headers, body);
    server.requests.push(request);
    server.peak = Math.max(server.peak, ++open);
    response.on("close", () => open--);
    http.emit(`model-call-${request.index}`, request);

    const problem = schemaProblem((request.body.text as { format?: Format } | undefined)?.format);
    if (problem) {
      const error = { type: "invalid_request_error", code: "invalid_json_schema", param: "text.format.schema" };
      const message = `Invalid schema for response_format: ${problem}`;
      return answer(response, { status: 400, body: { error: { ...error, message } } }, request);
    }
    const steps = [typeof server.script === "function" ? await server.script(request) : server.script].flat();
    answer(response, steps[request.index] ?? steps.at(-1) ?? {}, request);
  }
  return server;
}

function readRequest(index: number, headers: IncomingHttpHeaders, bytes: Buffer): ModelRequest {
  const raw = bytes.toString();
  const body: ModelRequest["body"] = JSON.parse(raw);
  const textOf = (content: Content = "") =>
    typeof content === "string" ? content : content.map(({ text = "" }) => text).join("");
  const prompt = textOf(body.input.findLast(({ role }) => role === "user")?.content);
  const toolOutputs = body.input
    .filter(({ type }) => type?.endsWith("_call_output"))
    .map(({ output }) => textOf(output));
  return { index, bytes: bytes.length, headers, raw, body, prompt, toolOutputs };
}

/** The namespace in which the request offers a tool. Some models get their tools as an input item. */
function namespaceOf({ body }: ModelRequest, name: string): string | undefined {
  const offered = [body, ...body.input].flatMap((part) => (part as OfferedTool).tools ?? []);
  return offered.find(({ tools }) => tools?.some((tool) => tool.name === name))?.name;
}

function answer(response: ServerResponse, given: Step, request: ModelRequest): void {
  const id = `response_${request.index}`;
  const step = typeof given === "string" ? { text: given } : given;
  if ("status" in step) {
    response.writeHead(step.status, { "content-type": "application/json", ...step.headers });
    response.end(JSON.stringify(step.body ?? { error: { message: `Scripted error ${step.status}` } }));
    return;
  }
  const { text = [], tool, end } = step;
  const send = (type: string, data: object) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const output = (item: object) => send("response.output_item.done", { item });

  response.writeHead(200, { "content-type": "text/event-stream" });
  send("response.created", { response: { id } });
  for (const each of [text].flat()) {
    output({ type: "message", role: "assistant", content: [{ type: "output_text", text: each }] });
  }
  if (tool && "input" in tool) output({ type: "custom_tool_call", call_id: id, ...tool });
  else if (tool) {
    const namespace = namespaceOf(request, tool.name);
    output({ type: "function_call", call_id: id, namespace, ...tool, arguments: JSON.stringify(tool.arguments) });
  }

  if (end === "hang") return;
  if (end === "cut") return void response.write("\n", () => response.destroy());
  if (end) send("response.failed", { response: { id, error: end } });
  else
    send("response.completed", { response: { id, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } } });
  response.end();
}
