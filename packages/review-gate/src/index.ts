export type { Conversation, FailedCommand, Thought } from "./advice.ts";
export type { Counts } from "./counts.ts";
export { GateError } from "./errors.ts";
export { createGate, type Gate, type GateSession } from "./gate.ts";
export type { Clock, Failure, GateOptions, Purpose, Reply, Reviewer, Usage } from "./options.ts";
export { maskSecrets } from "./privacy/mask.ts";
export { isSecretsFile } from "./privacy/secrets-file.ts";
export type { ToolCall, TranscriptEntry } from "./privacy/transcript.ts";
export type {
  Advice,
  Finding,
  GateStatus,
  HistoryEntry,
  NotCovered,
  Notice,
  ReviewReport,
  StopOutcome,
} from "./results.ts";
export type { ReviewOptions } from "./review/on-demand.ts";
export type { StopOptions } from "./review/stop.ts";
export { DEFAULT_SETTINGS, type GateSettings } from "./settings.ts";
export type { ToolEdit } from "./turn/edit.ts";
export type { Interruption } from "./turn/end.ts";
export type { TurnStart } from "./turn/start.ts";
export { describeFindings } from "./wording.ts";
