import { type HostName, hostNames } from "./context.ts";
import { digest } from "./digest.ts";
import { canAnswer, traitsOf } from "./protocol/events.ts";
import { toolInputs } from "./protocol/tools.ts";
import type { Filter, Route, Schema, Wake } from "./types.ts";

export interface RouteOptions {
  name?: string;
  tool?: Filter;
  schema?: Schema;
  matcher?: Filter;
  timeoutMs?: number;
  failClosed?: boolean;
  background?: boolean;
  wake?: boolean | Wake;
  statusMessage?: string;
  if?: string;
  hosts?: readonly HostName[];
}

const longestTimeoutMs = 24 * 60 * 60_000;

/** Refuses options that could only leave a handler silently off. */
export function createRoute(event: string, options: RouteOptions, handler: Route["handler"]): Route {
  const {
    name,
    tool,
    schema,
    matcher,
    timeoutMs,
    failClosed,
    background,
    wake,
    statusMessage,
    if: rule,
    hosts,
    ...unknown
  } = options;
  const refuse = (problem: string): never => {
    throw new TypeError(`Cannot add this ${event} handler: ${problem}`);
  };
  const field = traitsOf(event).matches;
  const filter = tool ?? matcher;
  const waits = !background && !wake;

  for (const option of Object.keys(unknown)) {
    refuse(`there is no option "${option}"${option === "timeout" ? '; use "timeoutMs"' : ""}`);
  }
  if (typeof handler !== "function") refuse("the handler is not a function");
  if ((tool ?? schema) !== undefined && field !== "tool_name") refuse("the event is not about a tool");
  if (matcher !== undefined && !field) refuse("the event takes no matcher");
  if (matcher !== undefined && field === "tool_name") refuse('use "tool" instead of "matcher"');
  if (filter !== undefined && !(filter instanceof RegExp)) {
    const names = [filter].flat();
    if (names.length === 0) refuse("an empty list matches nothing");
    const pattern = names.find((one) => /[|*]/.test(one));
    if (pattern) refuse(`"${pattern}" would be compared as one exact name; use a list or a RegExp`);
    for (const known of tool ? Object.keys(toolInputs) : []) {
      const near = names.find((one) => one !== known && one.toLowerCase() === known.toLowerCase());
      if (near) refuse(`no tool is named "${near}"; did you mean "${known}"?`);
    }
  }
  if (hosts && !(hosts.length > 0 && [...hosts].every((one) => hostNames.includes(one)))) {
    refuse(`"hosts" is a list of some of ${hostNames.join(", ")}`);
  }
  if (timeoutMs !== undefined && !(timeoutMs > 0 && timeoutMs <= longestTimeoutMs)) {
    refuse("timeoutMs must be above 0 and at most a day");
  }
  if (failClosed && !(waits && (canAnswer(event, "deny") || canAnswer(event, "keepGoing")))) {
    refuse("it has nothing to hold back, so it cannot fail closed");
  }

  const wording = wake === true ? {} : wake || undefined;
  return {
    event,
    name,
    filter,
    schema,
    timeoutMs: timeoutMs ?? (waits ? 60_000 : 600_000),
    failClosed: failClosed ?? false,
    lane: wording ? wakeLane(wording) : waits ? "wait" : "background",
    wake: wording,
    statusMessage,
    hosts,
    if: rule,
    // Wrapped, so that one function can serve several routes while each route keeps an identity of its own.
    handler: (input, context) => handler(input, context),
  };
}

export const runsIn = ({ hosts }: Route, host: string): boolean => hosts?.some((one) => one === host) ?? true;

export function matches(filter: Filter | undefined, value: string): boolean {
  if (filter === undefined) return true;
  // `search` ignores the position that a regular expression with the g flag remembers.
  return filter instanceof RegExp ? value.search(filter) >= 0 : [filter].flat().includes(value);
}

/** The host takes one wording for each process, so each wording is a lane. */
function wakeLane({ message = "", summary = "" }: Wake): string {
  return message || summary ? `wake-${digest(`${message}\n${summary}`)}` : "wake";
}
