export type { CodexResult } from "./call.ts";
export type { CodexEvent, Usage } from "./events.ts";
export type { CodexFailure, FailureKind } from "./failures.ts";
export { type CodexStatus, inspectCodex } from "./inspect.ts";
export { type CodexLocation, findCodex } from "./locate.ts";
export { type CodexOptions, runCodex } from "./run.ts";
export type { Tool } from "./tools/server.ts";
export { MIN_CODEX_VERSION } from "./version.ts";
