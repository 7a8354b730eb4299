import { createHooks, type HookContext, type HookInput, type Hooks } from "@reflexkit/hook-sdk";
import { type GuardOptions, startRun } from "../run.ts";
import { maskResult, SAVED_OUTPUT } from "./output.ts";

/** Long output and the output of background commands reach the agent as files, which are masked like any output. */
export function guardSavedOutput(options: GuardOptions): Hooks {
  async function mask(call: HookInput<"PostToolUse">, context: HookContext) {
    const { file_path, path } = call.tool_input;
    // Other files are shown as they are, so that edits keep working.
    if (/^(?:Read|Grep)$/.test(call.tool_name) && !SAVED_OUTPUT.test(String(file_path ?? path))) return undefined;
    const run = await startRun(options, call.session_id, context);
    return [...(await maskResult(run, call)), ...run.lines()];
  }

  const name = "guard";
  return createHooks()
    .on("PostToolUse", { name, tool: "Read", hosts: ["claude"], if: "Read(//**/tool-results/*)" }, mask)
    .on("PostToolUse", { name, tool: "Read", hosts: ["claude"], if: "Read(//**/tasks/*.output)" }, mask)
    .on("PostToolUse", { name, tool: ["Grep", "TaskOutput", "ReadMcpResourceTool"] }, mask);
}
