import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Fields } from "../../values.ts";
import { type ModelRequest, pickStep, type Script } from "../script.ts";
import { type NativeCall, wires } from "./wires.ts";

/** Serves the model APIs of OpenAI and Google on loopback, and answers from a script. */
export async function serveScript(script: Script, toNative: (tool: string, input: Fields) => NativeCall) {
  const requests: ModelRequest[] = [];
  const errors: unknown[] = [];

  async function respond(incoming: IncomingMessage, response: ServerResponse) {
    const wire = wires.find(({ path }) => path.test(incoming.url ?? ""));
    if (!wire || incoming.method !== "POST") return void response.writeHead(404).end("{}");
    const body = (await json(incoming)) as Fields;
    const at = performance.now();
    const isStream = body.stream === true || /stream/i.test(incoming.url ?? "");
    if (!wire.isMain(body)) return wire.reply(response, "{}", isStream);

    const request: ModelRequest = { from: "main", index: requests.length, told: wire.told(body), results: [], at };
    requests.push(request);
    const step = (await pickStep(script, request, body as never).catch((error) => void errors.push(error))) ?? "done";
    const blocks = typeof step === "string" ? [{ text: step }] : [step].flat();
    const calls = blocks.flatMap((block, index) =>
      "tool" in block ? [{ id: `call_${request.index}_${index}`, ...toNative(block.tool, { ...block.input }) }] : [],
    );
    const text = blocks.map((block) => ("text" in block ? block.text : "")).join("");
    wire.reply(response, calls.length > 0 ? calls : text, isStream);
    request.answeredAt = performance.now();
  }

  const server = createServer((incoming, response) => respond(incoming, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    /** Throws what a script function threw, if one did. */
    close() {
      server.close().closeAllConnections();
      if (errors.length > 0) throw errors[0];
    },
  };
}
