import type { Hooks } from "../hooks.ts";
import { callOf, isSkillCommand } from "../protocol/call-id.ts";
import type { Route } from "../types.ts";
import type { CallEvent, CheckEvent, ClassicEvent, Engine, Next, On, Verdict } from "./engine.ts";
import { answerAhead, type Job, judge } from "./judge.ts";
import { describeNow, openSession, type Session, type Variables } from "./session.ts";
import { toolInputOf, wasRewritten } from "./tool-input.ts";

// The host reads a mod's source, and lets `on` and `$` travel only into top-level functions. So state lives here.
let routes: readonly Route[] = [];
let session: Session | undefined;
let typedCommand: string | undefined;
/** Calls that are judged and not yet permitted, each with the arguments that should arrive at the permission check. */
const judged = new Map<string, { job: Job; expected: Record<string, unknown> }>();
/** The skill that each running Skill call invoked. */
const skills = new Map<string, unknown>();

/** Stands in for the command's `serve` when the same source is built as a mod. */
export async function serve(hooks: Hooks): Promise<void> {
  routes = hooks.routes.filter((route) => route.lane === "wait");
}

/** Starts answering. Until this has run, every call is left to its command hook. */
export async function connect($: Engine, variables: Variables): Promise<void> {
  session = await openSession($, variables);
}

export function listen(on: On): void {
  on("turn.start", (_$, event, next) => {
    session?.turns.clear();
    return next(event);
  });
  if (handles("PreToolUse") || handles("PreSkillShellCommand")) {
    on("tool.call", onCall);
    on("tool.check", onCheck);
  }
  if (handles("PreSkillShellCommand")) {
    on("command.run", (_$, event, next) => {
      session?.turns.clear();
      typedCommand = event.command;
      return next(event);
    });
  }
  if (handles("PostToolUse")) on("classic.PostToolUse", onResult);
  if (handles("PostToolUseFailure")) on("classic.PostToolUseFailure", onResult);
}

const handles = (event: string) => routes.some((route) => route.event === event);

/** Comes before the command hooks, in every mode in which mods load. */
async function onCall($: Engine, event: CallEvent, next: Next<CallEvent, unknown>) {
  const { tool, tool_use_id: id } = event;
  if (tool === "Skill") skills.set(id, event.skill);
  if (session && handles("PreToolUse")) {
    const { env, common } = await describeNow($, session, event.agentId);
    const tool_input = toolInputOf(event, common.cwd, env.HOME ?? env.USERPROFILE);
    const input = { ...common, hook_event_name: "PreToolUse", tool_name: tool, tool_input, tool_use_id: id };
    const job = { routes, session, input, env, signal: next.signal };
    const outcome = await answerAhead($, job);
    if (outcome) judged.set(id, { job, expected: outcome.toolInput ?? tool_input });
  }
  const result = await next(event);
  skills.delete(id);
  const { job } = judged.get(id) ?? {};
  if (job) {
    judged.delete(id);
    $.ui.log(`UNCHECKED ${id} ${JSON.stringify(result)}`);
    await job.session.handOver.withdraw(job.input);
  }
  return result;
}

/** Comes after the command hooks of a tool call, but before those of a skill's shell command. */
async function onCheck($: Engine, event: CheckEvent, next: Next<CheckEvent, Verdict>): Promise<Verdict> {
  const id = event.tool_use_id ?? "";
  const call = judged.get(id);
  if (!call) {
    if (session && isSkillCommand(id)) await onSkillCommand($, session, event, id, next.signal);
    return next(event);
  }
  judged.delete(id);
  await call.job.session.handOver.withdraw(call.job.input);
  const verdict = await next(event);
  if (verdict.decision === "deny" || !wasRewritten(call.expected, event.input)) return verdict;

  // What will run is not what was judged. The command hooks are over, so only a stricter verdict is left to give.
  const input = { ...call.job.input, tool_input: event.input };
  const { decision, reasons, messages, faults } = await judge($, { ...call.job, input, signal: next.signal });
  for (const line of [...messages, ...faults]) $.ui.log(line);
  return decision === "deny" || decision === "ask" ? { decision, reason: reasons.join("\n\n") } : verdict;
}

async function onSkillCommand($: Engine, session: Session, event: CheckEvent, id: string, signal: AbortSignal) {
  const byClaude = skills.get(callOf(id));
  const name = byClaude ?? (event.agentId === undefined ? typedCommand : undefined);
  if (name === undefined || !handles("PreSkillShellCommand")) return;
  const { env, common } = await describeNow($, session, event.agentId);
  const input = {
    ...common,
    hook_event_name: "PreSkillShellCommand",
    tool_name: event.tool,
    tool_input: event.input,
    tool_use_id: id,
    command_name: name,
    invoked_by: byClaude ? "claude" : "user",
  };
  await answerAhead($, { routes, session, input, env, signal });
}

/** Under managed settings the host keeps these events from a mod, and their command hooks run Node. */
async function onResult($: Engine, input: ClassicEvent, next: Next<ClassicEvent, unknown>) {
  if (!session) return next(input);
  const { env } = await describeNow($, session, undefined);
  await answerAhead($, { routes, session, input, env, signal: next.signal });
  const result = await next(input);
  await session.handOver.withdraw(input);
  return result;
}
