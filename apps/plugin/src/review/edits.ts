import { setTimeout as sleep } from "node:timers/promises";
import type { HookInput } from "@reflexkit/hook-sdk";
import { editOf, editsIn } from "@reflexkit/project/review";
import { deliverLater, type Review, type SessionInput } from "./session.ts";

/** How long after an edit its hook may still be starting. */
const HOOK_START_MS = 10_000;

const notedCalls = ({ state }: Review) => state.log<string>("review-noted");

export const reviewEdit = (review: Review, input: HookInput<"PostToolUse">) =>
  deliverLater(review, async () => {
    const edit = editOf(input.tool_input, input.tool_response);
    if (edit) await review.session.noteEdit({ ...edit, id: input.tool_use_id });
    await notedCalls(review).append(input.tool_use_id);
    return edit ? review.session.reviewWhenQuiet({ signal: review.signal }) : {};
  });

/** A quick Stop can overtake the background hook of an edit. */
export async function awaitLateEdits(review: Review, { transcript_path }: SessionInput): Promise<void> {
  const deadline = Date.now() + HOOK_START_MS;
  const since = Date.now() - HOOK_START_MS;
  const calls = await editsIn(transcript_path, since);
  while (Date.now() < deadline) {
    const noted = await notedCalls(review).read();
    if (calls.every((id) => noted.includes(id))) return;
    await sleep(50);
  }
}
