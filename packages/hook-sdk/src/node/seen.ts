import { callOf } from "../protocol/call-id.ts";
import { tailOf } from "../transcript/tail.ts";

interface Call {
  transcript_path?: string;
  tool_use_id?: string;
  agent_id?: string;
  invoked_by?: string;
}

/** The host writes its transcript about every 100 ms, so the present call is often not in it yet. */
const LAG_MS = 2000;
/** With `--no-session-persistence` the file never comes. */
const CREATION_MS = 500;
const TAIL_BYTES = 8 * 1024 * 1024;

/** Tells from the transcript whether the model wrote an earlier call in another message than the present one. */
export async function hasSeen(input: Call, earlierId: string): Promise<boolean> {
  const { transcript_path: main, tool_use_id: id, agent_id: agent, invoked_by: invoker } = input;
  if (!main || !id || invoker === "user") return true;
  const path = agent ? main.replace(/\.jsonl$/, () => `/subagents/agent-${agent}.jsonl`) : main;
  for (const start = Date.now(); ; await new Promise((resolve) => setTimeout(resolve, 20))) {
    const lines = tailOf(path, TAIL_BYTES);
    const present = lines && messageOf(lines, callOf(id));
    if (present) return present !== messageOf(lines, callOf(earlierId));
    if (Date.now() - start > (lines ? LAG_MS : CREATION_MS)) return true;
  }
}

/** The id of the model's message that holds this call. */
function messageOf(lines: string[], toolUseId: string): string | undefined {
  for (const line of lines.filter((one) => one.includes(toolUseId)).reverse()) {
    try {
      const { type, message } = JSON.parse(line);
      if (type === "assistant" && message.content.some(({ id }: { id?: string }) => id === toolUseId))
        return message.id;
    } catch {
      // The first line of the tail is cut, and the last may be half written.
    }
  }
  return undefined;
}
