import { addContext, type HookInput } from "@reflexkit/hook-sdk";
import { sendable, textIn } from "@reflexkit/project/review";
import { DEFAULT_SETTINGS } from "@reflexkit/review-gate";
import { type Call, decide } from "@reflexkit/rule-engine";
import { keepFailure, tellFailures } from "./failures.ts";
import { deliverLater, type Review } from "./session.ts";

export async function advise(review: Review, { tool_input }: HookInput<"PostToolUse">) {
  const { pauseMinutes = DEFAULT_SETTINGS.pauseMinutes } = review.project.settings.review;
  const restUntil = review.state.value("review-advice-rest", { initial: 0 });
  const thought = textIn(tool_input, "thought", "content");
  if (!thought || Date.now() < (await restUntil.get())) return undefined;

  const { notice, failure } = await review.session.advise({ thought, signal: patience(review) });
  // Thoughts come in series, and Claude would wait out the same outage for each.
  if (failure) await restUntil.set(Date.now() + pauseMinutes * 60_000);
  await keepFailure(review, failure);
  return [notice && addContext(notice.text), ...(await tellFailures(review))];
}

export const diagnose = (review: Review, input: HookInput<"PostToolUseFailure">) =>
  deliverLater(review, async () => {
    const command = textIn(input.tool_input, "command");
    if (!command || input.is_interrupt) return {};
    const readWithheld = await touchesWithheld(review)({ tool: "Bash", input: { command }, cwd: input.cwd });
    return review.session.diagnose({ command, output: input.error, readWithheld, signal: review.signal });
  });

/** The summary waits in the gate for the SessionStart that follows: nothing that PreCompact says is kept. */
export async function summarize(review: Review, { transcript_path, agent_id }: HookInput<"PreCompact">) {
  // The transcript is the main agent's, and so is the context that the summary would go to.
  if (agent_id) return;
  const entries = await (await import("@reflexkit/project/review")).conversationIn(transcript_path);
  const folders = new Map(entries.map((entry): [object, string | undefined] => [entry, entry.cwd]));
  const touches = touchesWithheld(review);
  const { failure } = await review.session.summarize({
    entries,
    isWithheld: (call) => touches({ tool: call.name, input: call.input, cwd: folders.get(call) }),
    signal: patience(review),
  });
  await keepFailure(review, failure);
}

/** Whether the call reads, writes or runs in what may not be sent, however it spells the path. */
function touchesWithheld({ project }: Review): (call: Call) => Promise<boolean> {
  const mayBeSent = sendable(project);
  return async (call) => {
    // Only the effects are wanted, and a transcript has thousands of calls.
    const { effects, refusal } = await decide(call, { ...project.policy, rules: [] });
    const paths = effects.flatMap((effect) => (effect.kind === "read" || effect.kind === "write" ? effect.path : []));
    const verdicts = await Promise.all([...paths, ...(call.cwd ? [call.cwd] : [])].map((path) => mayBeSent(path)));
    return refusal !== undefined || verdicts.includes(false);
  };
}

/** Claude waits for advice or a summary at most half as long as for a review. */
function patience({ project }: Review): AbortSignal {
  const { stopWaitSeconds = DEFAULT_SETTINGS.stopWaitSeconds } = project.settings.review;
  const seconds = stopWaitSeconds / 2;
  const controller = new AbortController();
  const timeout = new DOMException(`Codex gave no answer within ${seconds} s.`, "TimeoutError");
  setTimeout(() => controller.abort(timeout), seconds * 1000).unref();
  return controller.signal;
}
