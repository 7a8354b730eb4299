import type { Capabilities } from "../context.ts";
import { asChanged, type Outcome } from "../outcome.ts";
import { canAnswer } from "../protocol/events.ts";
import { paragraphs } from "../protocol/output.ts";
import { resultOf } from "../result.ts";
import type { Fields } from "../values.ts";
import type { Adapter, Decoded, HostReply } from "./adapter.ts";

const PUT_TO_USER =
  "Tell the user what you want to run and why, and leave it to them. Do not try another way to the same effect.";

/** What the host can do with an answer to an event in the common shape. */
export function capabilitiesOf(
  { can: { ask, keepGoing }, replacesAt }: Pick<Adapter, "can" | "replacesAt">,
  { hook_event_name: event }: Fields,
): Capabilities {
  return { ask, keepGoing, rewriteInput: true, replaceOutput: replacesAt.includes(String(event)) };
}

/** Replaces each answer that the host cannot carry out with the safe one, or else tells the user of it. */
export function fit(
  given: Outcome,
  { title, can: { halt: halts } }: Pick<Adapter, "title" | "can">,
  can: Capabilities,
): Outcome {
  const outcome = { ...given, fields: undefined, notification: undefined };
  const tell = (text: string) => (outcome.messages = [...outcome.messages, text]);
  const refuse = (reason: string) =>
    Object.assign(outcome, { decision: "deny", reasons: [...outcome.reasons, reason] });

  if (outcome.decision === "defer" || (outcome.decision === "ask" && !can.ask)) {
    refuse(
      `This call needs the user's approval, which ${title} cannot ask for here, so it did not run. ${PUT_TO_USER}`,
    );
  }
  if (outcome.toolInput && outcome.decision !== "deny" && !can.rewriteInput) {
    refuse(
      `A hook changed this call, which ${title} cannot do. Its input was to be ${JSON.stringify(outcome.toolInput)}`,
    );
  }
  if (outcome.halt !== undefined && !halts) {
    tell(outcome.halt);
    const instruction = `${outcome.halt}\nEnd your turn now.`;
    if (canAnswer(outcome.event, "deny")) refuse(instruction);
    else if (outcome.event === "Stop") outcome.decision = undefined;
    else outcome.context = [...outcome.context, instruction];
    outcome.halt = undefined;
  }
  if (outcome.decision === "keepGoing" && !can.keepGoing) {
    tell(`${title} stops here, although a hook wanted it to go on: ${paragraphs(...outcome.reasons)}`);
    outcome.decision = undefined;
  }
  if (given.fields) tell(`A hook set ${Object.keys(given.fields).join(", ")}, which ${title} does not have.`);
  if (given.notification) tell(given.notification);
  return {
    ...outcome,
    ...(outcome.decision === "deny" && { toolInput: undefined }),
    reasons: outcome.decision ? outcome.reasons : [],
  };
}

/** Joins the texts of a fitted outcome, and translates its changes to the tool call back. */
export function toReply(outcome: Outcome, { input, toHostInput, toHostOutput = String }: Decoded): HostReply {
  const { event, decision, halt, toolInput, toolOutput } = outcome;
  return {
    event,
    decision,
    halt,
    reason: paragraphs(...outcome.reasons) || undefined,
    context: paragraphs(...outcome.context) || undefined,
    message: [...outcome.messages, ...outcome.faults].join("\n") || undefined,
    toolInput: toolInput && toHostInput?.(toolInput),
    output: toolOutput === undefined ? undefined : toHostOutput(resultOf(asChanged(input, outcome) as never).text),
    // One field that the host rejects would take a refusal down with it.
    raw: decision === "deny" || decision === "ask" ? undefined : outcome.raw,
  };
}
