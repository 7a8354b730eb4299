import { resolve } from "node:path";
import { findCheckout, realPath } from "@reflexkit/worktree";
import type { SessionContext } from "../context.ts";
import { Redactor } from "../redaction/redactor.ts";
import { shorten } from "../text.ts";
import { hasLateWork } from "./doings.ts";
import { noteStart } from "./presence.ts";
import { snapshotWithCopies } from "./snapshot.ts";
import { turnIn } from "./state.ts";
import { isOver, joined, lateWork, started, type Turn } from "./turn.ts";

const MAX_REQUEST_CHARS = 4000;

export interface TurnStart {
  prompt?: string;
  /** Only a person's prompt is the user's request, and only it resets the count of rounds. */
  byPerson: boolean;
  /** Where the agent works now, if that may be another worktree. */
  cwd?: string;
}

/** Begins a turn, or joins the one that has not ended. */
export async function startTurn(context: SessionContext, start: TurnStart): Promise<void> {
  const { prompt, byPerson, cwd } = start;
  const turns = turnIn(context.own);
  const previous = await turns.get();
  const begins = isOver(previous, context.clock.now());
  let opening: Promise<Redactor> | undefined;
  const redactor = () => {
    opening ??= Redactor.open(context);
    return opening;
  };
  const home = begins ? await snapshotWithCopies(context, context.root, redactor()) : undefined;

  const here = cwd === undefined ? undefined : findCheckout(realPath(resolve(cwd)))?.root;
  const noted = [context.root, ...((home ?? previous).snapshot?.trees.map(({ root }) => root) ?? [])];
  const isElsewhere = here !== undefined && context.contains(here) && !noted.includes(here);
  const more = isElsewhere ? (await snapshotWithCopies(context, here, redactor())).snapshot.trees : [];
  // After the new snapshot, so that no moment falls between the two.
  if (begins && (await hasLateWork(context, previous)))
    await (await import("./interrupt.ts")).setAside(context, lateWork(previous));

  const request = byPerson && prompt ? shorten((await redactor()).mask(prompt), MAX_REQUEST_CHARS) : undefined;
  const event = { now: context.clock.now(), isPrompt: byPerson || prompt !== undefined, byPerson, request };
  const turn = await turns.transact((current): [Turn, Turn | undefined] => {
    const hasEnded = isOver(current, event.now);
    // It has ended since it was read, so the snapshot that was left out is needed after all.
    if (hasEnded && !home) return [current, undefined];
    const next =
      hasEnded && home
        ? started(current, event, { ...home, snapshot: { ...home.snapshot, trees: [...home.snapshot.trees, ...more] } })
        : joined(current, event, more);
    return [next, next];
  });
  if (!turn) return startTurn(context, start);
  await noteStart(context, [context.root, ...(turn.snapshot?.trees.map(({ root }) => root) ?? [])]);
}
