import type { Answer } from "./answers.ts";
import { mapOutput } from "./result.ts";
import { asJson, type Fields, isObject } from "./values.ts";

const strictness = ["allow", "ask", "defer", "keepGoing", "deny"] as const;
export type Decision = (typeof strictness)[number];

/** The answers of all handlers to one event, combined. */
export interface Outcome {
  /** Empty when the input named no event. */
  event: string;
  /** The strictest decision, if any handler made one. */
  decision?: Decision;
  /** The reasons given for that decision. */
  reasons: readonly string[];
  /** For Claude. */
  context: readonly string[];
  /** For the user. */
  messages: readonly string[];
  /** For the user too: handlers that failed, and input that could not be read. */
  faults: readonly string[];
  halt?: string;
  notification?: string;
  /** The whole tool input, if it was rewritten. */
  toolInput?: Record<string, unknown>;
  /** The whole `tool_response`, or a failed call's `error`, if its text was replaced. */
  toolOutput?: unknown;
  permissions?: readonly Record<string, unknown>[];
  fields?: Record<string, unknown>;
  raw?: Record<string, unknown>;
}

export const emptyOutcome = (event: string): Outcome => ({ event, reasons: [], context: [], messages: [], faults: [] });

export const withFault = (outcome: Outcome, fault: string | undefined): Outcome => ({
  ...outcome,
  faults: add(outcome.faults, fault),
});

/** The input with the changes that the outcome makes to the call and to its output. */
export function asChanged(input: Fields, { event, toolInput, toolOutput }: Outcome): Fields {
  if (toolOutput !== undefined) return { ...input, [event === "PostToolUse" ? "tool_response" : "error"]: toolOutput };
  return toolInput ? { ...input, tool_input: toolInput } : input;
}

/**
 * The rule of composition: the strictest decision wins, and texts add up.
 * A value that JSON cannot hold throws here, as one handler's fault, and not later, when it would spoil every answer.
 */
export function combine(outcome: Outcome, answer: Answer, input: Fields): Outcome {
  switch (answer.kind) {
    case "deny":
    case "ask":
    case "keepGoing":
      // The host drops a decision whose reason is null, and an empty instruction keeps nobody going.
      return decide(outcome, answer.kind, String(answer.text ?? "").trim() ? answer.text : "A hook gave no reason.");
    case "defer":
      return decide(outcome, "defer");
    case "allow": {
      const permissions = answer.permissions && [...(outcome.permissions ?? []), ...asJson(answer.permissions)];
      return { ...decide(outcome, "allow"), ...(permissions && { permissions }) };
    }
    case "addContext":
      return { ...outcome, context: add(outcome.context, answer.text) };
    case "tellUser":
      return { ...outcome, messages: add(outcome.messages, answer.text) };
    case "halt":
      return { ...outcome, halt: add(outcome.halt ? [outcome.halt] : [], answer.text).join("\n") };
    case "notify":
      return {
        ...outcome,
        notification: add([outcome.notification ?? ""], answer.text)
          .join(" ")
          .trim(),
      };
    case "rewriteInput": {
      const before = outcome.toolInput ?? (isObject(input.tool_input) ? input.tool_input : {});
      return { ...outcome, toolInput: asJson({ ...before, ...answer.patch }) };
    }
    case "replaceOutput":
      return withOutputReplaced(outcome, answer.change, asChanged(input, outcome));
    case "setFields":
      return { ...outcome, fields: { ...outcome.fields, ...withoutNulls(answer.fields) } };
    case "rawOutput":
      return { ...outcome, raw: { ...outcome.raw, ...withoutNulls(answer.fields) } };
  }
}

function withOutputReplaced(outcome: Outcome, change: string | ((text: string) => string), input: Fields): Outcome {
  let [texts, changed] = [0, false];
  const toolOutput = mapOutput(input as never, (text) => {
    // A whole new output takes the place of the first text, and the others are emptied.
    const replaced = typeof change === "function" ? change(text) : texts++ === 0 ? change : "";
    if (typeof replaced !== "string") throw new Error("replaceOutput() takes a text, or a function that returns one");
    changed ||= replaced !== text;
    return replaced;
  });
  return changed ? { ...outcome, toolOutput } : outcome;
}

function decide(outcome: Outcome, decision: Decision, reason?: string): Outcome {
  if (outcome.decision && strictness.indexOf(decision) < strictness.indexOf(outcome.decision)) return outcome;
  return { ...outcome, decision, reasons: add(decision === outcome.decision ? outcome.reasons : [], reason) };
}

const add = (texts: readonly string[], text: unknown): readonly string[] =>
  !text || texts.includes(String(text)) ? texts : [...texts, String(text)];

const withoutNulls = (fields: object) =>
  Object.fromEntries(Object.entries(asJson(fields)).filter(([, value]) => value !== null));
