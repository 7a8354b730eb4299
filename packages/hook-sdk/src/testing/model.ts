import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { type ModelRequest, pickStep, type RequestBody, readRequest, type Script, type Step } from "./script.ts";

export interface ScriptedModel {
  url: string;
  /** The variables that point Claude Code here, with a made-up key. */
  env: Record<string, string>;
  requests: ModelRequest[];
  /** Stops the server. Throws what a script function threw, if one did. */
  close(): void;
}

/** Serves the Messages API on loopback, and answers from a script. */
export async function scriptedModel(script: Script = []): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const counts = new Map<string, number>();
  const errors: unknown[] = [];

  async function respond(incoming: IncomingMessage, response: ServerResponse) {
    const bytes = await buffer(incoming);
    const at = performance.now();
    if (!/^\/v1\/messages(\?|$)/.test(incoming.url ?? "")) return void response.end('{"input_tokens":1}');
    const body: RequestBody = JSON.parse(bytes.toString());
    // Side requests, such as the one for a session's title, offer no tools.
    if (!body.tools?.length) return stream(response, body.model, "done");

    const read = readRequest(body, incoming.headers["x-claude-code-agent-id"]?.toString());
    const speaker = read.from === "subagent" ? String(read.agentId) : read.from;
    const request: ModelRequest = { ...read, index: counts.get(speaker) ?? 0, at };
    counts.set(speaker, request.index + 1);
    requests.push(request);
    const step = await pickStep(script, request, body).catch((error) => void errors.push(error));
    stream(
      response,
      body.model,
      step ?? (request.from === "summariser" ? "<summary>Work is under way.</summary>" : "done"),
    );
    request.answeredAt = performance.now();
  }

  const server = createServer((incoming, response) => respond(incoming, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "made-up" },
    requests,
    close() {
      server.close().closeAllConnections();
      if (errors.length > 0) throw errors.shift();
    },
  };
}

function stream(response: ServerResponse, model: string, step: Step): void {
  const blocks = typeof step === "string" ? [{ text: step }] : [step].flat();
  const usage = { input_tokens: 10, output_tokens: 1 };
  const events = [
    {
      type: "message_start",
      message: { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage },
    },
    ...blocks.flatMap((block, index) => {
      const [content_block, delta] =
        "tool" in block
          ? [
              { type: "tool_use", id: block.id ?? newId("toolu"), name: block.tool, input: {} },
              { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
            ]
          : [
              { type: "text", text: "" },
              { type: "text_delta", text: block.text },
            ];
      return [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    }),
    {
      type: "message_delta",
      delta: { stop_reason: blocks.some((block) => "tool" in block) ? "tool_use" : "end_turn" },
      usage,
    },
    { type: "message_stop" },
  ];
  response.setHeader("content-type", "text/event-stream");
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

/** Unique across runs too, since a resumed session holds the ids of earlier ones. */
const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "").slice(0, 12)}`;
