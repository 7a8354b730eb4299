import { type Fields, isObject } from "./values.ts";

/** What a finished tool call gave. */
export interface ToolResult {
  /** The text that the model is about to read. */
  text: string;
  /** It is `undefined` when the host does not say, and for a command that is still running in the background. */
  succeeded: boolean | undefined;
  /** The id of the background task in which the call goes on. */
  task?: string;
}

interface FinishedCall {
  hook_event_name: string;
  tool_name: string;
  tool_response?: unknown;
  error?: unknown;
}

/** Reads the input of PostToolUse or PostToolUseFailure in the same way for every tool and host. */
export function resultOf(input: FinishedCall): ToolResult {
  const texts: string[] = [];
  mapOutput(input, (text) => {
    texts.push(text);
    return text;
  });
  const { backgroundTaskId, taskId } = Object(input.tool_response);
  const task = input.tool_name === "Monitor" ? taskId : backgroundTaskId;
  const text = texts.filter(Boolean).join("\n");
  return typeof task === "string" ? { text, succeeded: undefined, task } : { text, succeeded: hasSucceeded(input) };
}

function hasSucceeded({ hook_event_name, tool_response }: FinishedCall): boolean | undefined {
  if (hook_event_name === "PostToolUseFailure") return false;
  const response = isObject(tool_response) ? tool_response : {};
  // Claude Code interprets some exit codes other than 0, such as grep's 1, instead of reporting a failure.
  if (response.interrupted || response.returnCodeInterpretation || response.isError) return false;
  return response.exitCodeUnknown ? undefined : true;
}

/** The fields of a response that carry the tool's output. For other tools, all do. Other hosts may give `text`. */
const outputFields: Record<string, readonly string[] | undefined> = {
  Bash: ["stdout", "stderr"],
  PowerShell: ["stdout", "stderr"],
  Read: ["file", "content", "cells"],
  Grep: ["content", "filenames"],
  Glob: ["filenames"],
  WebFetch: ["result"],
};

/** A copy of the call's response, or of a failed call's error, in which `change` has been applied to each text. */
export function mapOutput(input: FinishedCall, change: (text: string) => string): unknown {
  const visit = (value: unknown, only?: readonly string[]): unknown => {
    if (typeof value === "string") return change(value);
    if (Array.isArray(value)) return value.map((item) => visit(item));
    if (!isObject(value) || isBinary(value)) return value;
    const isOutput = (key: string) => key === "text" || (only?.includes(key) ?? key !== "type");
    return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, isOutput(key) ? visit(one, only) : one]));
  };
  if (input.hook_event_name === "PostToolUseFailure") return visit(input.error);
  return visit(
    input.tool_response,
    Object.hasOwn(outputFields, input.tool_name) ? outputFields[input.tool_name] : undefined,
  );
}

const isBinary = ({ type, isImage }: Fields) => isImage === true || type === "image" || type === "audio";
