import { isEventName, traitsOf } from "./protocol/events.ts";
import { commonInput, eventInputs } from "./protocol/inputs.ts";
import { type Parser, parserFor } from "./protocol/shape.ts";
import { toolShape } from "./protocol/tools.ts";
import { matches } from "./route.ts";
import type { Route, Schema } from "./types.ts";
import { type Fields, isObject } from "./values.ts";

/** The inputs that this route gets for an event: none if it does not apply, and one for each file of a patch. */
export function select({ event, filter }: Route, input: Fields): Fields[] {
  const value = input[traitsOf(event).matches ?? ""];
  // Without the field nothing can be ruled out, and the check that follows reports it.
  if (typeof value !== "string") return [input];
  if (matches(filter, event === "FileChanged" ? value.replace(/^.*[\\/]/s, "") : value)) return [input];
  // The host shows a Monitor's command to Bash hooks, but not once a sibling handler has widened the matcher.
  const runsCommand = value === "Monitor" && isObject(input.tool_input) && "command" in input.tool_input;
  const guards = event === "PreToolUse" || event === "PermissionRequest";
  const { tool_parts, ...whole } = input;
  const parts = runsCommand && guards ? [{ tool_name: "Bash" }] : Array.isArray(tool_parts) ? tool_parts : [];
  return parts.filter(({ tool_name }) => matches(filter, tool_name)).map((part) => ({ ...whole, ...part }));
}

/** Checks all that the route's types promise. */
export function check({ event, filter }: Route, input: Fields): Fields {
  const namesTool = traitsOf(event).matches === "tool_name" && filter !== undefined && !(filter instanceof RegExp);
  // If one handler could edit it in place, later guards would judge a call other than the one that runs.
  const own = isObject(input.tool_input) ? { ...input, tool_input: { ...input.tool_input } } : input;
  const checked = parserOf(event, namesTool ? String(input.tool_name) : "")(own);
  // A filter uses the field that it is matched with, so a wrong one throws here.
  if (filter !== undefined) void checked[traitsOf(event).matches ?? ""];
  return checked;
}

const parsers = new Map<string, Parser>();

function parserOf(event: string, tool: string): Parser {
  const key = `${event} ${tool}`;
  const parser =
    parsers.get(key) ??
    parserFor({ ...commonInput, ...(isEventName(event) && eventInputs[event]), ...toolShape(event, tool) });
  parsers.set(key, parser);
  return parser;
}

export async function applySchema(schema: Schema, checked: Fields): Promise<Fields> {
  const result = await schema["~standard"].validate(checked.tool_input);
  if (!result.issues) return Object.assign(checked, { tool_input: result.value });
  const problems = result.issues.map(({ path = [], message }) => {
    const keys = path.map((part) => String(typeof part === "object" ? part.key : part));
    return `${["tool_input", ...keys].join(".")}: ${message}`;
  });
  throw new Error(`its input is not valid (${problems.slice(0, 5).join(", ")})`);
}
