import type { Store } from "@reflexkit/session-store";
import { memoize } from "../memoize.ts";
import { type ActivityEvent, callKey, type SessionActivity, toWindows } from "./windows.ts";

/** The longest that an event stays in memory after the last one. A reader that finds a call unfinished waits for it. */
const WRITE_DELAY_MS = 50;
const MAX_UNWRITTEN = 200;

const logOf = (store: Store, sessionId: string) =>
  store.session(sessionId).log<ActivityEvent>("activity", { maxRecords: 20_000, maxBytes: 8 * 1024 * 1024 });

/**
 * When the agent of a session could write, and what it named. In doubt, a call lasts longer here than it really did.
 * With `settled`, for use when the agent has stopped, it first gives another process the time to write what it knows.
 */
export async function readActivity(
  store: Store,
  sessionId: string,
  { settled = false } = {},
): Promise<SessionActivity> {
  await writerOf(store, sessionId)
    .flush()
    .catch(() => {});
  const session = toWindows(await logOf(store, sessionId).read());
  if (!settled || !session.calls.some((call) => call.anywhere && !call.end && !call.background)) return session;
  await new Promise((resolve) => setTimeout(resolve, 2 * WRITE_DELAY_MS));
  return readActivity(store, sessionId);
}

const writers = memoize<ReturnType<typeof createWriter>>();

export const writerOf = (store: Store, sessionId: string) =>
  writers(store, sessionId, () => createWriter((events) => logOf(store, sessionId).append(...events)));

/**
 * Writes a quick series of calls together. That is safe while the log shows an earlier call of the same agent as still
 * running, since whatever changes meanwhile is put down to that call.
 */
function createWriter(append: (events: ActivityEvent[]) => Promise<void>) {
  /** The calls of the main agent that could write anywhere, and whose end has not come yet. */
  const running = new Set<string>();
  let unwritten: ActivityEvent[] = [];
  let written = Promise.resolve();
  let timer: ReturnType<typeof setTimeout> | undefined;

  function flush(): Promise<void> {
    clearTimeout(timer);
    if (unwritten.length > 0) written = append(unwritten);
    unwritten = [];
    return written;
  }

  function canWait(event: ActivityEvent): boolean {
    if (event.kind === "end") return running.delete(callKey(event));
    if (event.kind !== "start" || event.agent) return false;
    if (event.anywhere) running.add(callKey(event));
    return unwritten.length > 0;
  }

  return {
    flush,
    /** In a process that `lasts`, the event may be written a moment later. */
    async add(event: ActivityEvent, lasts: boolean): Promise<void> {
      const waits = canWait(event) && lasts && unwritten.length < MAX_UNWRITTEN;
      unwritten.push(event);
      if (!waits) return flush();
      clearTimeout(timer);
      // A fault of the store reaches whoever adds the next event.
      timer = setTimeout(() => flush().catch(() => {}), WRITE_DELAY_MS);
      return written;
    },
  };
}
