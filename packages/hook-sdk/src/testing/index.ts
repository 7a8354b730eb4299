export type { ClaudeOptions } from "./arguments.ts";
export { claudeCommand, findClaude } from "./binary.ts";
export { buildInput, buildToolInput } from "./inputs.ts";
export { type ScriptedModel, scriptedModel } from "./model.ts";
export type { HostEvent, Report } from "./report.ts";
export { createSandbox, type Sandbox } from "./sandbox.ts";
export type { ModelRequest, Script, Step } from "./script.ts";
export { type Run, runClaude, type Session, startClaude } from "./session.ts";
export { type Simulation, simulate } from "./simulate.ts";
