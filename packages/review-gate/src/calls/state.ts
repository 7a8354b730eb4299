import type { Scope, Store } from "@reflexkit/session-store";
import type { Failure } from "../options.ts";
import type { HistoryEntry } from "../results.ts";
import { shapedLike, stored } from "../stored.ts";

/** A claim that ends with its process, or at `until`. */
export interface Lease {
  id: string;
  pid: number;
  until: number;
}

/** A review under way, with the path and version of each file in it. */
export interface Run extends Lease {
  files: [string, string][];
}

/** The reviewer's use and health, over all of the user's sessions. */
export interface Budget {
  /** When each of the last day's calls began. */
  calls: number[];
  leases: Lease[];
  /** How many calls in a row have failed, and when one last succeeded. */
  failures: number;
  answeredAt: number;
  /** `retryAt` is set for an outage. From then on a background review may try, since nobody waits for it. */
  paused?: Failure & { until: number; retryAt?: number };
}

export const budgetIn = (store: Store) =>
  stored<Budget>(store.user(), "budget", { calls: [], leases: [], failures: 0, answeredAt: 0 });

export const runsIn = (shared: Scope) => stored<{ runs: Run[] }>(shared, "runs", { runs: [] });

export const historyIn = (shared: Scope) =>
  shared.log<HistoryEntry>("review-history", {
    schema: shapedLike<HistoryEntry>({
      at: 0,
      purpose: "review",
      files: [],
      outcome: "",
      summary: "",
      bytes: 0,
      ms: 0,
    }),
  });
