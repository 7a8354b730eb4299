import * as z from "zod/mini";
import { parseJson } from "../events.ts";

const text = z.catch(z.string(), "");
const count = z.catch(z.number(), 0);

const event = z.union([
  z.object({
    type: z.literal("control_request"),
    request_id: z.string(),
    request: z.object({ subtype: text, message: z.optional(z.unknown()) }),
  }),
  z.object({
    type: z.literal("system"),
    subtype: z.literal("api_retry"),
    error: text,
    retry_delay_ms: count,
  }),
  z.object({ type: z.literal("system"), subtype: z.literal("init"), tools: z.array(z.string()) }),
  z.object({
    type: z.literal("assistant"),
    error: text,
    message: z.object({ content: z.array(z.object({ type: text, text })) }),
  }),
  z.object({
    type: z.literal("result"),
    subtype: text,
    is_error: z.boolean(),
    result: text,
    errors: z.catch(z.array(z.string()), []),
    api_error: text,
    terminal_reason: text,
    structured_output: z.optional(z.unknown()),
    permission_denials: z.catch(z.array(z.object({ tool_name: text })), []),
    usage: z.catch(z.record(z.string(), count), {}),
  }),
]);

export type ClaudeEvent = z.infer<typeof event>;

/** Reads one line of `claude -p --output-format stream-json`. Lines of any other kind give undefined. */
export const readClaudeEvent = (line: string): ClaudeEvent | undefined => event.safeParse(parseJson(line)).data;
