import type { SessionContext } from "../context.ts";
import type { Advice } from "../results.ts";
import { mutate } from "../state.ts";

/** How soon a waiting process sees that another has taken over. */
const LOOK_EVERY_MS = 500;

/** Waits for the edits to pause. Of the processes that wait, only that of the last edit goes on to review. */
export async function reviewWhenQuiet(
  context: SessionContext,
  { signal }: { signal?: AbortSignal } = {},
): Promise<Advice> {
  const { clock, settings } = context;
  const { edits, stops } = await context.pace.get();
  for (;;) {
    const wait = await mutate(context.pace, (pace) => {
      if (signal?.aborted || pace.edits !== edits || pace.stops !== stops) return undefined;
      const afterLast = pace.reviewedAt === undefined ? 0 : pace.reviewedAt + settings.intervalSeconds * 1000;
      const left = Math.max(pace.editedAt + settings.quietSeconds * 1000, afterLast) - clock.now();
      if (left <= 0) Object.assign(pace, { reviewedAt: clock.now(), edits: edits + 1 });
      return left;
    });
    if (wait === undefined) return {};
    if (wait <= 0) break;
    await clock.sleep(Math.min(wait, LOOK_EVERY_MS));
  }

  const startedAt = (await context.pace.get()).reviewedAt;
  const { reviewTurn } = await import("./turn-review.ts");
  const { notice, failure, called } = await reviewTurn(context, "background", signal);
  const stopped = await mutate(context.pace, (pace) => {
    // An edit that needed no review, such as one to an ignored file, must not delay the next.
    if (!called && pace.reviewedAt === startedAt) pace.reviewedAt = undefined;
    return pace.stops !== stops;
  });
  // A stop that came meanwhile reports the result itself.
  return stopped ? {} : { notice, failure };
}
