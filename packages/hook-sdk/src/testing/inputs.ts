import type { ToolEvent } from "../protocol/events.ts";
import { type EventName, eventInputs, type HookInput } from "../protocol/inputs.ts";
import type { ObjectShape, Shape } from "../protocol/shape.ts";
import { type ToolInput, type ToolName, toolShape } from "../protocol/tools.ts";
import type { InputFor } from "../types.ts";

export const EXAMPLE_PROJECT = "/home/dev/app";

let calls = 0;

/** An input as Claude Code would send it, with each field that you leave out filled in. */
export function buildInput<E extends EventName>(event: E, fields: NoInfer<Partial<HookInput<E>>> = {}): HookInput<E> {
  const shape: ObjectShape = eventInputs[event];
  const session_id = "4d775fda-2a9f-40c6-913f-46ef58be6a61";
  return {
    session_id,
    transcript_path: `/home/dev/.claude/projects/-home-dev-app/${session_id}.jsonl`,
    cwd: EXAMPLE_PROJECT,
    prompt_id: "71d1b508-4d09-4034-bca8-ad6bdd32a9f2",
    permission_mode: "default",
    hook_event_name: event,
    ...fill(shape),
    ...("tool_input" in shape && { tool_name: "Bash", ...fill(toolShape(event, "Bash")) }),
    ...fields,
  } as HookInput<E>;
}

/** The input for an event about one tool call. At PostToolUse, a built-in tool also gets a plausible response. */
export function buildToolInput<E extends ToolEvent, Tool extends ToolName | (string & {})>(
  event: E,
  tool: Tool,
  input: NoInfer<Partial<ToolInput<Tool>>> = {},
  fields: NoInfer<Partial<HookInput<E>>> = {},
): InputFor<E, Tool> {
  const { tool_input, tool_response = {} } = fill(toolShape(event, tool));
  return {
    ...buildInput(event),
    tool_name: tool,
    tool_input: { ...(tool_input ?? {}), ...input },
    ...(event === "PostToolUse" && { tool_response }),
    ...fields,
  } as never;
}

function fill(shape: ObjectShape): Record<string, unknown> {
  const required = Object.entries(shape).filter(([key]) => !key.endsWith("?"));
  return Object.fromEntries(required.map(([key, field]) => [key, sample(key, field)]));
}

function sample(key: string, shape: Shape): unknown {
  if (typeof shape !== "string") return Array.isArray(shape) ? [] : fill(shape as ObjectShape);
  if (shape === "number") return 0;
  if (shape === "boolean") return false;
  if (shape === "object" || shape === "unknown") return {};
  if (shape === "string|null") return null;
  if (shape !== "string") return shape.split("|")[0];
  if (key === "tool_use_id") return `toolu_${++calls}`;
  if (/(file_?|notebook_)path$/i.test(key)) return "/home/dev/app/src/index.ts";
  if (/_path$|_cwd$|^directory$/.test(key)) return "/home/dev/app";
  return samples[key] ?? `a ${key.replaceAll("_", " ")}`;
}

const samples: Record<string, string> = {
  agent_id: "a6a3519d85af4bdeb",
  agent_type: "general-purpose",
  command: "npm test",
  error: "Exit code 1",
  from_model: "claude-opus-5-6",
  message: "Claude needs your permission",
  prompt: "Fix the failing test.",
  stderr: "",
  stdout: "",
  to_model: "claude-opus-5-6",
  url: "https://example.com/",
};
