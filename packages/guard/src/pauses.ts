import type { Host } from "@reflexkit/hook-sdk";
import type { Decision } from "@reflexkit/rule-engine";
import type { Call } from "./call.ts";
import type { Project } from "./project.ts";
import { projectScope } from "./state.ts";

const MAX_PAUSES = 256;

/** The latest call of its kind, and whether that one went through. */
interface Pause {
  callId: string;
  passed: boolean;
}

/** Holds a call, unless Claude repeats one whose message it has read. After that the rule is armed again. */
export async function takePause(
  project: Project,
  call: Call,
  { identity, matches }: Decision,
  { hasSeen }: Pick<Host, "hasSeen">,
): Promise<"paused" | "passed"> {
  const { session_id, agent_id, tool_use_id: callId } = call;
  const pauses = projectScope(project).table("pauses", { schema: isPause, maxEntries: MAX_PAUSES });
  // A rule that was added since has a message that Claude has not read.
  const rules = matches.filter(({ action }) => action === "pause").map(({ rule }) => rule);
  const key = JSON.stringify([session_id, agent_id, identity, rules]);

  const known = await pauses.read();
  // A part of a call that has just passed, such as the patch that a command applies, is not paused again.
  const parent = "parent_tool_use_id" in call && call.parent_tool_use_id;
  if (parent && [...known.values()].some((one) => one.passed && one.callId === parent)) return "passed";

  const held = known.get(key);
  // Some gateways number the calls of each message from zero, so an equal id can only be a later message's.
  const isRepeat = held?.passed === false && (held.callId === callId || (await hasSeen(held.callId)));
  return pauses.update((entries) => {
    // Of several repeats at once, only the first still finds the held call.
    const passed = isRepeat && entries.get(key)?.callId === held.callId;
    entries.set(key, { callId, passed });
    return passed ? "passed" : "paused";
  });
}

const isPause = (value: unknown): value is Pause =>
  typeof Object(value).callId === "string" && typeof Object(value).passed === "boolean";
