import type { HookInput } from "./protocol/inputs.ts";

/** Whether a person (or the program that drives a headless run) wrote this prompt, and not Claude Code itself. */
export function isUserPrompt({ prompt, source }: Pick<HookInput<"UserPromptSubmit">, "prompt" | "source">): boolean {
  if (source !== undefined && source !== "user" && source !== "sdk") return false;
  return source === "user" || !hostMadePrompt.test(prompt);
}

const hostMadePrompt = /^\s*<(?:task-notification|teammate-message|cross-session-message|channel|system-reminder)[\s>]/;

/** What a prompt says of a background task that has ended, if it is the host's notice of one. */
export function taskNoticeOf({ prompt }: Pick<HookInput<"UserPromptSubmit">, "prompt">) {
  const field = (name: string) => new RegExp(`<${name}>([^<]*)</${name}>`).exec(prompt)?.[1];
  const status = /^\s*<task-notification>/.test(prompt) ? field("status") : undefined;
  if (status === undefined || status === "running") return undefined;
  return { task: field("task-id"), toolUseId: field("tool-use-id"), succeeded: status === "completed" };
}
