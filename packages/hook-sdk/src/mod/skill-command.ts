import { callOf } from "../protocol/call-id.ts";
import type { CheckEvent, Engine } from "./engine.ts";
import type { Occasion } from "./hand-over.ts";
import { answerAhead } from "./judge.ts";
import { describeNow, type Session } from "./session.ts";

/** Stands for the id of a skill that the user typed, which no tool call invoked. */
export const TYPED = "typed";

/** The skills that are being expanded, by the call that invoked them. */
const running = new Map<string, { name: string; answered: Occasion[] }>();

/** Notes a skill's name while it expands, since the check of its shell commands does not carry it. */
export async function duringSkill<T>(session: Session, id: string, name: string, expand: () => Promise<T>): Promise<T> {
  const answered: Occasion[] = [];
  running.set(id, { name, answered });
  try {
    return await expand();
  } finally {
    running.delete(id);
    for (const input of answered) await session.handOver.withdraw(input);
  }
}

/** For a skill's shell command, `tool.check` comes before the command hooks. */
export async function answerSkillCommand($: Engine, session: Session, event: CheckEvent, signal: AbortSignal) {
  const { tool: tool_name, input: tool_input, tool_use_id = "", agentId } = event;
  const byClaude = running.get(callOf(tool_use_id));
  const skill = byClaude ?? (agentId === undefined ? running.get(TYPED) : undefined);
  if (!skill) return;
  const { env, common } = await describeNow($, session, agentId);
  const input = {
    ...common,
    hook_event_name: "PreSkillShellCommand",
    tool_name,
    tool_input,
    tool_use_id,
    command_name: skill.name,
    invoked_by: byClaude ? "claude" : "user",
  };
  skill.answered.push(input);
  await answerAhead($, { session, input, env, signal });
}
