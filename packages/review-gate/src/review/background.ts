import type { SessionContext } from "../context.ts";
import type { Advice } from "../results.ts";
import { paceIn } from "../turn/state.ts";

/** How soon a process sees that a later edit or a stop has taken over. */
const LOOK_EVERY_MS = 250;

/** Waits for the edits to pause. Of the processes that wait, only that of the last edit goes on to review. */
export async function reviewWhenQuiet(
  context: SessionContext,
  { signal }: { signal?: AbortSignal } = {},
): Promise<Advice> {
  const { clock, settings } = context;
  const paces = paceIn(context.own);
  const { edits, stops } = await paces.get();
  for (;;) {
    const wait = await paces.transact<number | undefined>((pace) => {
      if (signal?.aborted || pace.edits !== edits || pace.stops !== stops) return [pace, undefined];
      const afterLast = pace.reviewedAt === undefined ? 0 : pace.reviewedAt + settings.intervalSeconds * 1000;
      const left = Math.max(pace.editedAt + settings.quietSeconds * 1000, afterLast) - clock.now();
      return [left > 0 ? pace : { ...pace, reviewedAt: clock.now(), edits: edits + 1 }, left];
    });
    if (wait === undefined) return {};
    if (wait <= 0) break;
    await clock.sleep(Math.min(wait, 2 * LOOK_EVERY_MS));
  }

  // A stop reviews the whole change itself, and needs the slot.
  const cancel = new AbortController();
  const isOvertaken = async () => (await paces.get()).stops !== stops;
  const look = async () => (signal?.aborted || (await isOvertaken().catch(() => false))) && cancel.abort();
  const watch = setInterval(look, LOOK_EVERY_MS);
  try {
    const { reviewedAt } = await paces.get();
    const { calls, ...advice } = await (await import("./warning.ts")).warn(context, cancel.signal, isOvertaken);
    // An edit that needed no review, such as one to an ignored file, must not delay the next.
    if (calls === 0)
      await paces.update((pace) => (pace.reviewedAt === reviewedAt ? { ...pace, reviewedAt: undefined } : pace));
    return advice;
  } finally {
    clearInterval(watch);
  }
}
