import type { HookInput } from "@reflexkit/hook-sdk";

export type Call = HookInput<"PreToolUse"> | HookInput<"PreSkillShellCommand">;

/** What became of a call that matched a rule. `passed` is the repeat of a call that was `paused`. */
export type Outcome = "blocked" | "asked" | "paused" | "passed" | "advised";
export type FinishedCall = HookInput<"PostToolUse"> | HookInput<"PostToolUseFailure">;

/** The tools that run a program. A file tool needs no second look, which would cost a process where there is no mod. */
export const RUNS_PROGRAM = /^(?:Bash|PowerShell|Monitor|mcp__.+)$/;
