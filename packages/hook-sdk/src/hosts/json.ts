import { type CommandOutput, jsonOutput } from "../protocol/command.ts";
import { asJson, type Fields } from "../values.ts";
import type { HostReply } from "./adapter.ts";

/** The JSON that Codex, Gemini CLI and Qwen Code have in common. `specific` goes into `hookSpecificOutput`. */
export function toEnvelope(reply: HostReply, raw: Fields, { block, ...specific }: Fields): CommandOutput {
  const own = asJson(specific);
  return jsonOutput({
    ...reply.raw,
    ...asJson({
      ...(reply.halt !== undefined && { continue: false, stopReason: reply.halt }),
      // A block without a reason counts as no answer.
      ...(block !== undefined && { decision: "block", reason: block || "(no output)" }),
      systemMessage: reply.message,
      hookSpecificOutput: Object.keys(own).length > 0 ? { hookEventName: raw.hook_event_name, ...own } : undefined,
    }),
  });
}

/**
 * Gemini CLI and Copilot CLI send the reason for a blocked stop as a prompt of its own. This start lets their adapters
 * tell it from a user's, so that handlers see one prompt in a turn, as they do elsewhere.
 */
export const STOP_FEEDBACK = "Stop hook feedback:\n";
