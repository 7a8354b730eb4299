import type { HookInput } from "./protocol/inputs.ts";

/** Whether a person (or the program that drives a headless run) wrote this prompt, and not Claude Code itself. */
export function isUserPrompt({ prompt, source }: Pick<HookInput<"UserPromptSubmit">, "prompt" | "source">): boolean {
  if (source !== undefined && source !== "user" && source !== "sdk") return false;
  return source === "user" || !hostMadePrompt.test(prompt);
}

const hostMadePrompt = /^\s*<(?:task-notification|teammate-message|cross-session-message|channel|system-reminder)[\s>]/;
