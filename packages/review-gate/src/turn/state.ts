import type { Scope } from "@reflexkit/session-store";
import type { Format } from "@reflexkit/worktree";
import { shapedLike, stored } from "../stored.ts";
import { type Carried, NO_TURN } from "./turn.ts";
import { upgraded } from "./upgrade.ts";

const DAY_MS = 86_400_000;
export const BACKLOG_MS = 7 * DAY_MS;

export const turnIn = (own: Scope) => stored(own, "turn", NO_TURN, upgraded);

/** Paces background reviews. It is kept apart from the turn, since waiting processes poll it. */
interface Pace {
  edits: number;
  editedAt: number;
  /** A change of this count cancels the background reviews that wait or run. */
  stops: number;
  reviewedAt?: number;
}

export const paceIn = (own: Scope) => stored<Pace>(own, "pace", { edits: 0, editedAt: 0, stops: 0 });

export const cancelBackgroundReviews = (own: Scope) =>
  paceIn(own).update((pace) => ({ ...pace, stops: pace.stops + 1 }));

/** One call of an edit tool, with the versions before and after it. */
export interface Edit {
  session: string;
  at: number;
  path: string;
  /** The checkout that contained the file. */
  root?: string;
  /** The id of the call. */
  call?: string;
  before?: string;
  format?: Format;
  after: string;
}

export const editsIn = (shared: Scope) =>
  shared.log<Edit>("review-edits", {
    schema: shapedLike({ path: "", after: "", session: "", at: 0 }),
    maxRecords: 5000,
    maxBytes: 4 * 1024 * 1024,
    ttlMs: DAY_MS,
  });

/** Where a session works, and whether it still does. */
export interface Presence {
  roots: string[];
  /** When its last turn ended. It is missing during a turn. */
  endedAt?: number;
  closed?: boolean;
  pid?: number;
}

export const sessionsIn = (shared: Scope) =>
  shared.table<Presence>("review-sessions", {
    schema: shapedLike<Presence>({ roots: [] }),
    maxEntries: 100,
    ttlMs: DAY_MS,
  });

/** The agents' changes that no review has judged, by session and path. */
export const backlogIn = (shared: Scope) =>
  shared.table<Carried & { session: string; turn?: number }>("review-backlog", {
    schema: shapedLike({ path: "", after: "", session: "" }),
    maxEntries: 4000,
    ttlMs: BACKLOG_MS,
  });
