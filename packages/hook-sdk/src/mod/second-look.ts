import type { CheckEvent, Engine, Next, On, Verdict } from "./engine.ts";
import { type Job, judge } from "./judge.ts";
import { HOST_KEYS, wasRewritten } from "./tool-input.ts";

/** Calls that are answered and still running, each with the arguments that should arrive at the check. */
export const awaitingCheck = new Map<string, { job: Job; expected: Record<string, unknown> }>();

/** Names and globs by which a mod can hear a call before the command hooks do. */
const HEARS_CALLS = /^(?:tool\.call|classic\.PreToolUse)$|[*!]/;
const ANY_VALUE = [/(?:)/, {}];
let hasModBeneath = false;

/** A mod hears of those that are loaded after it, which are the ones that get each call after it. */
export function noteLaterMods(on: On): void {
  on("plugin.register", (_$, event, next) => {
    hasModBeneath ||= event.uses.events.some((name) => HEARS_CALLS.test(name));
    return next(event);
  });
}

/**
 * The check costs as much as the rest of a judgement, so it is heard only where a command hook could get another
 * input than the mod did: beneath another mod, or where the host's own keys hid an MCP tool's argument.
 */
export function listenForRewrites(on: On): void {
  on("tool.check", hasModBeneath ? {} : { input: HOST_KEYS.map((key) => ({ [key]: ANY_VALUE })) }, checkToolCall);
}

/** Judges again if what will run is not what was judged. By now only a stricter verdict can be given. */
async function checkToolCall($: Engine, event: CheckEvent, next: Next<CheckEvent, Verdict>): Promise<Verdict> {
  const call = awaitingCheck.get(event.tool_use_id ?? "");
  awaitingCheck.delete(event.tool_use_id ?? "");
  const verdict = await next(event);
  if (!call || verdict.decision === "deny" || !wasRewritten(call.expected, event.input)) return verdict;

  const input = { ...call.job.input, tool_input: event.input };
  const { decision, reasons, messages, faults } = await judge($, { ...call.job, input, signal: next.signal }, "second");
  for (const line of [...messages, ...faults]) $.ui.log(line);
  return decision === "deny" || decision === "ask" ? { decision, reason: reasons.join("\n\n") } : verdict;
}
