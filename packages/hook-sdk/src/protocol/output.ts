import type { Outcome } from "../outcome.ts";
import { canAnswer } from "./events.ts";

/** The JSON that Claude Code takes from a hook. */
export interface HookOutput {
  continue?: false;
  stopReason?: string;
  decision?: "block";
  reason?: string;
  systemMessage?: string;
  terminalSequence?: string;
  hookSpecificOutput?: { hookEventName: string } & Record<string, unknown>;
}

/** Claude Code saves longer context to a file, and shows the model a preview of it. */
const contextLimit = 10_000;

/** Encodes an outcome so that each part reaches its reader. No field is ever null, as the host would drop them all. */
export function toHookOutput(outcome: Outcome): HookOutput {
  const { event, halt, notification } = outcome;
  const { decision, reason, context, notice } = placeTexts(outcome);
  const { block, specific } = encodeDecision({ ...outcome, decision }, reason);
  const replaced = event === "PostToolUse" && defined({ updatedToolOutput: outcome.toolOutput });
  const fields = defined({ ...outcome.fields, ...replaced, ...specific, additionalContext: context || undefined });
  const output: HookOutput = defined({
    continue: halt === undefined ? undefined : false,
    stopReason: halt,
    decision: block ? "block" : undefined,
    reason: block ? reason : undefined,
    systemMessage: [...outcome.messages, ...outcome.faults, ...(notice ? [notice] : [])].join("\n") || undefined,
    terminalSequence: notification && `\x1b]9;${notification.replace(/\p{Cc}+/gu, " ").replace(/^\d/, " $&")}\x07\x07`,
    hookSpecificOutput: Object.keys(fields).length > 0 ? { ...fields, hookEventName: event } : undefined,
  });
  // One field that the host rejects would take a refusal down with it.
  return decision === "deny" || decision === "ask" ? output : { ...outcome.raw, ...output };
}

export const paragraphs = (...texts: readonly string[]): string => texts.filter(Boolean).join("\n\n");

type Texts = Pick<Outcome, "decision"> & { reason: string; context?: string; notice?: string };

function placeTexts({ event, decision, reasons, context: parts }: Outcome): Texts {
  const reason = paragraphs(...reasons);
  // A block's reason reaches the model twice and looks like an error. Context holds a Stop just as well.
  const asContext = decision === "keepGoing" && event !== "TeammateIdle";
  const context = paragraphs(asContext ? reason : "", ...parts);
  const stops = event === "Stop" || event === "SubagentStop";
  // Context from a background handler that was waited for must not hold a Stop, nor go where the host refuses it.
  if (stops ? !decision : event === "PreCompact" || !canAnswer(event, "addContext")) {
    return { decision: asContext ? undefined : decision, reason };
  }
  if (context.length <= contextLimit) return { decision: asContext ? undefined : decision, reason, context };

  // Reasons have no such limit.
  if (stops || event === "PostToolUse") return { decision: "keepGoing", reason: context };
  if (event === "PreToolUse" && decision === "deny") return { decision, reason: paragraphs(reason, context) };
  return {
    decision: asContext ? undefined : decision,
    reason,
    context: paragraphs(
      "This is only the start of a longer text. Read all of the saved file before you go on.",
      context,
    ),
    notice: `A ${event} hook gave ${context.length} characters of context. Claude Code passes on ${contextLimit} at most, so Claude was asked to read it from a file.`,
  };
}

type Encoded = { block?: boolean; specific?: Record<string, unknown> };

function encodeDecision({ event, decision, toolInput, permissions }: Outcome, reason: string): Encoded {
  const updatedInput = decision === "deny" ? undefined : toolInput;
  switch (event) {
    case "PreToolUse":
    case "PreSkillShellCommand":
    case "PreModelSwitch":
      return {
        specific: { permissionDecision: decision, permissionDecisionReason: reason || undefined, updatedInput },
      };
    case "PermissionRequest": {
      const detail = decision === "deny" ? { message: reason } : { updatedInput, updatedPermissions: permissions };
      return { specific: { decision: decision && defined({ behavior: decision, ...detail }) } };
    }
    case "Elicitation":
    case "ElicitationResult":
      return { specific: decision && { action: "decline", content: undefined } };
    default:
      return { block: decision !== undefined };
  }
}

const defined = <const T extends object>(fields: T): T =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
