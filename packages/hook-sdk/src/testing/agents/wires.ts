import type { ServerResponse } from "node:http";
import { toText } from "../../content.ts";
import type { Fields } from "../../values.ts";

/** A call as the host's own model would make it. A string as its input makes it a free-form call. */
export interface NativeCall {
  tool: string;
  input: object | string;
  namespace?: string;
}

export type Message = string | (NativeCall & { id: string })[];

/** One model API. */
export interface Wire {
  path: RegExp;
  /** Whether a request is the agent's, and not a side request such as the one for a title. */
  isMain(body: Fields): boolean;
  /** All that the model was sent after its previous message. */
  told(body: Fields): string;
  reply(response: ServerResponse, message: Message, isStream: boolean): void;
}

const listOf = (value: unknown) => (Array.isArray(value) ? value : []);
const offersTools = ({ tools }: Fields) => listOf(tools).length > 0;
const after = <T>(items: T[], isModel: (item: T) => boolean) => items.slice(items.findLastIndex(isModel) + 1);

function send(response: ServerResponse, events: (Fields | string)[], isStream = true): void {
  if (!isStream) return void response.setHeader("content-type", "application/json").end(JSON.stringify(events[0]));
  const frame = (event: Fields | string) =>
    typeof event === "string"
      ? `data: ${event}\n\n`
      : `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  response.setHeader("content-type", "text/event-stream").end(events.map(frame).join(""));
}

/** OpenAI's Chat Completions. */
const chat: Wire = {
  path: /\/chat\/completions$/,
  isMain: offersTools,
  told: ({ messages }) =>
    after(listOf(messages), ({ role }) => role === "assistant")
      .map(({ content }) => toText(content))
      .join("\n"),
  reply(response, given, isStream) {
    const isText = typeof given === "string";
    const toCall = ({ id, tool, input }: NativeCall & { id: string }, index: number) => ({
      index,
      id,
      type: "function",
      function: { name: tool, arguments: JSON.stringify(input) },
    });
    const message = {
      role: "assistant",
      ...(isText ? { content: given } : { content: null, tool_calls: given.map(toCall) }),
    };
    const finish_reason = isText ? "stop" : "tool_calls";
    const usage = { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 };
    const chunk = (choice: Fields) => ({
      id: "chat",
      created: 1,
      model: "scripted",
      choices: [{ index: 0, ...choice }],
      usage,
    });
    const chunks = [chunk({ delta: message, finish_reason: null }), chunk({ delta: {}, finish_reason }), "[DONE]"];
    send(response, isStream ? chunks : [chunk({ message, finish_reason })], isStream);
  },
};

/** OpenAI's Responses. */
const responses: Wire = {
  path: /\/responses$/,
  isMain: () => true,
  told: ({ input }) =>
    after(listOf(input), ({ role, type }) => role === "assistant" || /_call$/.test(type))
      .map(({ output, content }) => toText(output ?? content))
      .join("\n"),
  reply(response, message) {
    const toItem = ({ id, tool: name, input, namespace }: NativeCall & { id: string }) => ({
      id: `item_${id}`,
      call_id: id,
      name,
      namespace,
      ...(typeof input === "string"
        ? { type: "custom_tool_call", input }
        : { type: "function_call", arguments: JSON.stringify(input) }),
    });
    const items =
      typeof message === "string"
        ? [
            {
              id: "item",
              type: "message",
              role: "assistant",
              content: [{ type: "output_text", text: message, annotations: [] }],
            },
          ]
        : message.map(toItem);
    const output = items.map((item) => ({ ...item, status: "completed" }));
    const head = { id: "response", object: "response", created_at: 1, model: "scripted" };
    const usage = { input_tokens: 10, output_tokens: 1, total_tokens: 11 };
    send(response, [
      { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
      ...output.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })),
      { type: "response.completed", response: { ...head, status: "completed", output, usage } },
    ]);
  },
};

/** Google's generateContent. */
const generate: Wire = {
  path: /:(?:stream)?generateContent/i,
  isMain: ({ tools }) => listOf(tools).some((tool) => tool.functionDeclarations?.length),
  told: ({ contents }) =>
    after(listOf(contents), ({ role }) => role === "model")
      .flatMap(({ parts }) => parts)
      .map((part) => part.text ?? Object.values(part.functionResponse?.response ?? {}).join("\n"))
      .join("\n"),
  reply(response, message, isStream) {
    const parts =
      typeof message === "string"
        ? [{ text: message }]
        : message.map(({ id, tool, input }) => ({ functionCall: { id, name: tool, args: input } }));
    const candidates = [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }];
    send(response, [{ candidates, usageMetadata: { promptTokenCount: 10, totalTokenCount: 11 } }], isStream);
  },
};

export const wires = [chat, responses, generate];
