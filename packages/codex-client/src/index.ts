export type { CodexEvent, Usage } from "./events.ts";
export type { CodexFailure, FailureKind } from "./failures.ts";
export { type CodexStatus, inspectCodex } from "./inspect.ts";
export { type CodexLocation, findCodex } from "./locate.ts";
export { type CodexOptions, type CodexResult, runCodex } from "./run.ts";
