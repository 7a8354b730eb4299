import { addContext, type HookInput } from "@reflexkit/hook-sdk";
import { conversationIn, filesOfCalls, textIn } from "@reflexkit/project/review";
import type { ToolCall } from "@reflexkit/review-gate";
import { keepFailure, tellFailures } from "./failures.ts";
import { deliverLater, type Review } from "./session.ts";

export async function advise(review: Review, { tool_input }: HookInput<"PostToolUse">) {
  const { notice, failure } = await review.session.advise({ thought: textIn(tool_input, "thought", "content") ?? "" });
  await keepFailure(review, failure);
  return [notice && addContext(notice.text), ...(await tellFailures(review))];
}

export const diagnose = (review: Review, input: HookInput<"PostToolUseFailure">) =>
  deliverLater(review, async () => {
    const command = textIn(input.tool_input, "command");
    if (!command || input.is_interrupt) return {};
    const { isWithheld } = await filesOfCalls(review.project)({ tool: "Bash", input: { command }, cwd: input.cwd });
    return review.session.diagnose({ command, output: input.error, readWithheld: isWithheld, signal: review.signal });
  });

/** The summary waits in the gate for the SessionStart that follows: nothing that PreCompact says is kept. */
export async function summarize(review: Review, { transcript_path, agent_id }: HookInput<"PreCompact">) {
  // The transcript is the main agent's, and so is the context that the summary would go to.
  if (agent_id) return;
  const entries = await conversationIn(transcript_path);
  const filesOf = filesOfCalls(review.project);
  const files = new Map<ToolCall, Awaited<ReturnType<typeof filesOf>>>();
  for (const call of entries)
    if (call.kind === "tool") files.set(call, await filesOf({ tool: call.name, input: call.input, cwd: call.cwd }));
  const { failure } = await review.session.summarize({
    entries,
    isWithheld: (call) => files.get(call)?.isWithheld ?? true,
    pathsOf: (call) => files.get(call)?.paths ?? [],
  });
  await keepFailure(review, failure);
}
