import type { Files } from "../files.ts";
import type { Analysis, EffectOptions, ToolCall, Workspace } from "./effect.ts";

/** Works out what a tool call would do. It never throws. */
export async function effectsOf(call: ToolCall, _w: Workspace, _f: Files, _o: EffectOptions = {}): Promise<Analysis> {
  return { effects: [{ kind: "tool", tool: call.tool }] };
}
