import { addContext, ask, createHooks, deny, type HookContext, type Hooks } from "@reflexkit/hook-sdk";
import { mayHaveEdited } from "./activity/record.ts";
import { afterCall } from "./after-call.ts";
import { beforeCall } from "./before-call.ts";
import { type Call, type FinishedCall, RUNS_PROGRAM } from "./call.ts";
import type { Project } from "./project.ts";
import { createRun, type GuardOptions, openProject } from "./run.ts";
import { guardSavedOutput } from "./secrets/saved-output.ts";

/** The part of the guard that runs around each tool call. It never grants a permission. */
export function guardCalls(options: GuardOptions = {}): Hooks {
  const name = "guard";
  const latest = new WeakMap<Project["files"], { folder: string; project: Project }>();

  async function before(call: Call, context: HookContext) {
    const project = await openProject(options, context);
    if (context.inProcess) latest.set(context.files, { folder: context.projectDir, project });
    const run = createRun(options, project, call.session_id, context);
    const takesMessages = call.hook_event_name === "PreToolUse" && !call.agent_id && mayHaveEdited(run);
    const [judged, messages = []] = await Promise.all([
      beforeCall(run, call),
      takesMessages ? options.messages?.(project, run.sessionId).catch(() => []) : [],
    ]);
    return { ...judged, advice: [...judged.advice, ...messages], lines: run.lines() };
  }

  async function after(call: FinishedCall, context: HookContext) {
    // The settings were checked a moment ago, before this call.
    const known = latest.get(context.files);
    const project = known?.folder === context.projectDir ? known.project : await openProject(options, context);
    const run = createRun(options, project, call.session_id, context);
    return [...(await afterCall(run, call)), ...run.lines()];
  }

  return createHooks()
    .on("PreToolUse", { name }, async (call, context) => {
      const { outcome, reason, advice, lines } = await before(call, context);
      return [reason !== undefined && (outcome === "asked" ? ask : deny)(reason), ...advice.map(addContext), ...lines];
    })
    .on("PreSkillShellCommand", { name, hosts: ["claude"] }, async (call, context) => {
      const { reason, lines } = await before(call, context);
      return [reason !== undefined && deny(reason), ...lines];
    })
    .on("PostToolUse", { name, tool: RUNS_PROGRAM }, after)
    .on("PostToolUseFailure", { name, tool: RUNS_PROGRAM }, after)
    .mount(guardSavedOutput(options));
}
