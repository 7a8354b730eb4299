// What the mod remembers about the calls that are under way.
import type { Outcome } from "../outcome.ts";
import { callOf } from "../protocol/call-id.ts";
import type { Fields } from "../values.ts";

/** A call between its check and its run. */
export interface Checked {
  agentId: string | undefined;
  input: Fields;
  cwd: string;
  canAsk: boolean;
  /** Whether the check led to a permission prompt. */
  wasPrompted?: boolean;
  /** Absent if the event's handlers run as a command hook. */
  outcome?: Outcome;
}

/** Stands for the id of a skill that the user typed, which no tool call invoked. */
export const TYPED = "typed";

/** Some gateways number each message's calls from zero, so an id means nothing without its agent. */
export const keyOf = (agentId: string | undefined, id: string): string => `${agentId} ${id}`;

export const checked = new Map<string, Checked>();

/** Drops the calls of an agent's last turn that never ran. */
export function forgetCalls(agentId: string | undefined): void {
  for (const [key, call] of checked) if (call.agentId === agentId) checked.delete(key);
}

/** The names of the skills that are being expanded, which the check of their shell commands does not carry. */
const skills = new Map<string, string>();

export function duringSkill<T>(agentId: string | undefined, id: string, name: string, expand: () => Promise<T>) {
  skills.set(keyOf(agentId, id), name);
  return expand().finally(() => skills.delete(keyOf(agentId, id)));
}

/** The fields of PreSkillShellCommand for the shell command that has this id. */
export function skillFields(agentId: string | undefined, id: string) {
  const byClaude = skills.get(keyOf(agentId, callOf(id)));
  const typed = byClaude === undefined ? skills.get(keyOf(agentId, TYPED)) : undefined;
  const invoked_by = typed === undefined ? "claude" : "user";
  return { hook_event_name: "PreSkillShellCommand", command_name: byClaude ?? typed ?? "", invoked_by };
}
