import type { Host } from "../context.ts";
import type { Hooks } from "../hooks.ts";
import type { Decision, Outcome } from "../outcome.ts";
import { toEntries } from "../protocol/entries.ts";
import { canAnswer, takesPlainText } from "../protocol/events.ts";
import { type HookOutput, paragraphs, toHookOutput } from "../protocol/output.ts";

export interface Simulation {
  decision?: Decision;
  /** The text that Claude would read, less the host's framing. */
  model: string;
  /** The text that the user would see. */
  user: string;
  /** The tool's input, if it was rewritten. */
  toolInput?: Record<string, unknown>;
  /** Handlers that failed. A test should expect none. */
  faults: string[];
  /** The JSON of the handlers that Claude waits for. */
  output: HookOutput;
}

/** Events whose refusal only the user hears of. */
const refusedToUser = new Set(["UserPromptSubmit", "UserPromptExpansion", "PreCompact", "PreModelSwitch"]);
const refusedSilently = new Set(["ConfigChange", "Elicitation", "ElicitationResult"]);

/** Runs the hooks in this process, background handlers too, and says who would get to see what. */
export async function simulate(hooks: Hooks, input: unknown, host: Partial<Host> = {}): Promise<Simulation> {
  const waited = await hooks.handle(input, { host, lane: "wait" });
  const later: Outcome[] = [];
  for (const { event, lane } of toEntries(hooks.routes)) {
    if (event === waited.event && lane !== "wait") later.push(await hooks.handle(input, { host, lane }));
  }

  const { event, decision, reasons, context, messages, faults, halt = "", notification = "" } = waited;
  const heard = decision === "defer" || refusedSilently.has(event) ? [] : reasons;
  const toModel = decision === "ask" || refusedToUser.has(event) ? [] : heard;
  const showsFaults = canAnswer(event, "tellUser") || takesPlainText(event);
  const dropsContext = halt || (decision === "deny" && refusedToUser.has(event));
  return {
    decision: decision ?? later.find((outcome) => outcome.decision)?.decision,
    model: paragraphs(
      ...toModel,
      ...(dropsContext ? [] : context),
      ...later.flatMap((outcome) => [...outcome.reasons, ...outcome.context, ...outcome.faults]),
    ),
    user: paragraphs(...heard, ...messages, ...(showsFaults ? faults : []), halt, notification),
    toolInput: decision === "deny" ? undefined : waited.toolInput,
    faults: [waited, ...later].flatMap((outcome) => outcome.faults),
    output: toHookOutput(waited),
  };
}
