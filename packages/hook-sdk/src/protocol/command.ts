import type { Outcome } from "../outcome.ts";
import { takesPlainText } from "./events.ts";
import { paragraphs, toHookOutput } from "./output.ts";

export interface CommandOutput {
  stdout: string;
  stderr: string;
  exitCode: 0 | 1 | 2;
}

/** Encodes an outcome for a hook that runs as a process. */
export function toCommandOutput(outcome: Outcome, lane = "wait"): CommandOutput {
  if (lane !== "wait") return fromBackground(outcome);
  const { event, decision, context, messages, faults, fields } = outcome;
  if (decision || !takesPlainText(event)) return jsonOutput(toHookOutput(outcome), faults);
  // A text that starts with a brace could pass for an answer.
  const stdout = paragraphs(String(fields?.worktreePath ?? ""), ...context, ...messages).replace(/^\s*\{/, "Note: {");
  // Here the user is shown stderr only after a failure, and a failure discards stdout.
  return { stdout, stderr: faults.join("\n"), exitCode: faults.length > 0 && !stdout ? 1 : 0 };
}

function fromBackground({ event, decision, reasons, context, faults }: Outcome): CommandOutput {
  // Nothing from the background reaches the user, so Claude has to pass a fault on.
  const text = paragraphs(...reasons, ...context, ...faults.map((fault) => `Tell the user: ${fault}`));
  if (decision) return { stdout: "", stderr: text, exitCode: 2 };
  return jsonOutput(text ? { hookSpecificOutput: { hookEventName: event, additionalContext: text } } : {}, faults);
}

export const jsonOutput = (output: object, faults: readonly string[] = []): CommandOutput => ({
  stdout: Object.keys(output).length > 0 ? `${JSON.stringify(output)}\n` : "",
  stderr: faults.join("\n"),
  exitCode: 0,
});
