export { isSecretsFile } from "@reflexkit/secrets";
export type { Conversation, FailedCommand, Thought } from "./advice.ts";
export { GateError } from "./errors.ts";
export { createGate, type Gate, type GateSession } from "./gate.ts";
export type {
  Clock,
  Command,
  Failure,
  GateOptions,
  Purpose,
  Reply,
  Reviewer,
  ReviewerRequest,
  Usage,
} from "./options.ts";
export { maskSecrets } from "./privacy/mask.ts";
export type { ToolCall, TranscriptEntry } from "./privacy/transcript.ts";
export { toMarkdown } from "./report/markdown.ts";
export { toSarif } from "./report/sarif.ts";
export type {
  Advice,
  Counts,
  Dismissal,
  Finding,
  GateStatus,
  HistoryEntry,
  NotCovered,
  Notice,
  Remark,
  ReviewReport,
  StopOutcome,
} from "./results.ts";
export type { ReviewOptions } from "./review/on-demand.ts";
export type { StopOptions } from "./review/stop.ts";
export { DEFAULT_SETTINGS, type GateSettings } from "./settings.ts";
export type { ToolEdit } from "./turn/edit.ts";
export type { Interruption } from "./turn/interrupt.ts";
export type { TurnStart } from "./turn/start.ts";
export { describeFindings } from "./wording.ts";
