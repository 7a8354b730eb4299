// What can be read from the store alone, and so without Node.
import type { Scope, Store } from "@reflexkit/session-store";
import { runsIn } from "./calls/state.ts";
import { isSerious, ledgerIn } from "./ledger/state.ts";
import { takeNotices } from "./outbox.ts";
import type { Counts } from "./results.ts";
import { turnIn } from "./turn/state.ts";

export type { Counts };

/** Counts for a status line, as of the gate's last look at the files. `stateKey` is the one that the gate was given. */
export const readStatus = (store: Store, stateKey: string, now = Date.now()): Promise<Counts> =>
  countsIn(store.project(stateKey), now);

export async function countsIn(shared: Scope, now: number): Promise<Counts> {
  const [{ runs }, { findings }] = await Promise.all([runsIn(shared).get(), ledgerIn(shared).get()]);
  return {
    running: runs.filter(({ until }) => until > now).length,
    open: findings.filter((finding) => !finding.closed && isSerious(finding)).length,
  };
}

/**
 * Takes the texts of a session's undelivered FAILs, to be given to the agent with its current tool call. One that is
 * not taken before the agent stops is replaced by that stop's review, so the agent never reads a finding twice.
 */
export const takeWarnings = async (store: Store, session: string): Promise<string[]> =>
  (await takeNotices(store.session(session), ({ verdict }) => verdict === "FAIL")).map(({ text }) => text);

/** How many stops review has blocked since the last prompt of a person. */
export const readRounds = async (store: Store, session: string): Promise<number> =>
  (await turnIn(store.session(session)).get()).rounds;
