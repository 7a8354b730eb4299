export type { CodexResult as ClaudeResult, TurnOptions as ClaudeOptions } from "../call.ts";
export { findClaude } from "../locate.ts";
export { runClaude } from "./run.ts";
