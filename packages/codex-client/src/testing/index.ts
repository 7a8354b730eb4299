export { type ScriptedCodex, type ScriptedCodexOptions, scriptedCodex } from "./codex.ts";
export { type ModelRequest, type Script, type ScriptedServer, type Step, scriptedServer } from "./server.ts";
