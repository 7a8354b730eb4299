import type { Scope } from "@reflexkit/session-store";
import type { Notice } from "./results.ts";
import { shapedLike } from "./stored.ts";

/** The notices that the agent has yet to read, each with the ids of the findings in it. */
export const outboxIn = (own: Scope) =>
  own.table<Notice & { findings: string[] }>("review-outbox", {
    schema: shapedLike({ id: "", text: "", line: "", findings: [] }),
    maxEntries: 20,
  });

/** Takes the chosen notices out. Of several processes that try at once, only one gets each. */
export const takeNotices = (own: Scope, isChosen: (notice: Notice) => boolean): Promise<Notice[]> =>
  outboxIn(own).update((queued) =>
    [...queued.values()].filter((notice) => isChosen(notice) && queued.delete(notice.id)),
  );
