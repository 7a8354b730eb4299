import { claudeCapabilities, type Host } from "../context.ts";
import type { Hooks } from "../hooks.ts";
import { capabilitiesOf, fit } from "../hosts/fit.ts";
import { adapters } from "../hosts/index.ts";
import { asChanged, type Decision, type Outcome } from "../outcome.ts";
import { toEntries } from "../protocol/entries.ts";
import { canAnswer, takesPlainText } from "../protocol/events.ts";
import { type HookOutput, paragraphs, toHookOutput } from "../protocol/output.ts";
import { resultOf } from "../result.ts";
import { inTestHome } from "./home.ts";

export interface Simulation {
  decision?: Decision;
  /** The text that Claude would read, less the host's framing. */
  model: string;
  /** The text that the user would see. */
  user: string;
  /** The tool's input, if it was rewritten. */
  toolInput?: Record<string, unknown>;
  /** The text of the tool's output, if it was replaced. */
  toolOutput?: string;
  /** Handlers that failed. A test should expect none. */
  faults: string[];
  /** The JSON of the handlers that Claude waits for. */
  output: HookOutput;
}

/** Events whose refusal only the user hears of. */
const refusedToUser = new Set(["UserPromptSubmit", "UserPromptExpansion", "PreCompact", "PreModelSwitch"]);
const refusedSilently = new Set(["ConfigChange", "Elicitation", "ElicitationResult"]);

/**
 * Runs the hooks in this process, background handlers too, and says who would get to see what. They get real files and
 * a throw-away home. With `host.hostName`, their answers are carried out as that agent would.
 */
export const simulate = (hooks: Hooks, input: unknown, host: Partial<Host> = {}): Promise<Simulation> =>
  inTestHome((supplied) => run(hooks, input, { ...supplied, ...host }));

async function run(hooks: Hooks, input: unknown, given: Partial<Host>): Promise<Simulation> {
  const { hostName = "claude" } = given;
  const adapter = hostName === "claude" ? undefined : adapters[hostName];
  const can =
    given.can ?? (adapter ? capabilitiesOf(adapter, Object(input)) : claudeCapabilities(Object(input).hook_event_name));
  const host = { ...given, can };
  const handled = await hooks.handle(input, { host, lane: "wait" });
  const waited = adapter ? fit(handled, adapter, can) : handled;
  const later: Outcome[] = [];
  for (const { event, lane } of toEntries(hooks.routes, hostName)) {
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
    toolOutput: waited.toolOutput === undefined ? undefined : resultOf(asChanged(Object(input), waited) as never).text,
    faults: [waited, ...later].flatMap((outcome) => outcome.faults),
    output: toHookOutput(waited),
  };
}
