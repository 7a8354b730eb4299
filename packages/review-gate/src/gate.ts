import type { Conversation, FailedCommand, Thought } from "./advice.ts";
import { callsToday } from "./calls/call.ts";
import { type Context, createContext, type SessionContext, withSession } from "./context.ts";
import { type Counts, countsOf } from "./counts.ts";
import type { GateOptions } from "./options.ts";
import { confirmDelivery, undelivered } from "./outbox.ts";
import type { Advice, Finding, GateStatus, HistoryEntry, Notice, ReviewReport, StopOutcome } from "./results.ts";
import { reviewWhenQuiet } from "./review/background.ts";
import type { ReviewOptions } from "./review/on-demand.ts";
import { liveRuns } from "./review/running.ts";
import type { StopOptions } from "./review/stop.ts";
import { mutate } from "./state.ts";
import { noteEdit, type ToolEdit } from "./turn/edit.ts";
import type { Interruption } from "./turn/end.ts";
import { startTurn, type TurnStart } from "./turn/start.ts";

export interface Gate {
  session(id: string): GateSession;
  /** Reviews the working tree or a branch now. */
  review(options?: ReviewOptions): Promise<ReviewReport>;
  findings(): Promise<Finding[]>;
  /** Resolves to the findings that were dismissed. */
  dismiss(ids: readonly string[] | "all"): Promise<Finding[]>;
  status(): Promise<GateStatus>;
  /** A plain read of the store: the counts as of the last look at the files. */
  counts(): Promise<Counts>;
  /** The calls made for this project, the oldest first. */
  history(options?: { last?: number }): Promise<HistoryEntry[]>;
}

/** One agent's conversation. Each call may come from another process. */
export interface GateSession {
  startTurn(start: TurnStart): Promise<void>;
  /** Ends a turn without a stop. */
  interrupt(interruption?: Interruption): Promise<void>;
  noteEdit(edit: ToolEdit): Promise<void>;
  /** Call it after each edit. It gives nothing if a later edit or a stop takes over. */
  reviewWhenQuiet(options?: { signal?: AbortSignal }): Promise<Advice>;
  stop(options?: StopOptions): Promise<StopOutcome>;
  /** Results of reviews and diagnoses whose delivery has not been confirmed. */
  undelivered(): Promise<Notice[]>;
  /** Resolves to the ids that no other call has confirmed. */
  confirmDelivery(ids: readonly string[]): Promise<string[]>;
  advise(thought: Thought): Promise<Advice>;
  diagnose(failed: FailedCommand): Promise<Advice>;
  summarize(conversation: Conversation): Promise<Advice>;
  /** The last summary, once. */
  takeSummary(): Promise<string | undefined>;
}

// The start of a turn, for which the user waits, loads none of these.
const findings = () => import("./ledger/findings.ts");
const advice = () => import("./advice.ts");

export function createGate(options: GateOptions): Gate {
  const context = createContext(options);
  return {
    session: (id) => sessionOf(withSession(context, id)),
    review: async (request) => (await import("./review/on-demand.ts")).reviewOnDemand(context, request),
    findings: async () =>
      (await context.ledger.get()).findings.length === 0 ? [] : (await findings()).listFindings(context),
    dismiss: async (ids) => (await findings()).dismiss(context, ids),
    status: () => statusOf(context),
    counts: () => countsOf(context, context.clock.now()),
    history: (range) => context.history.read(range),
  };
}

const sessionOf = (context: SessionContext): GateSession => ({
  startTurn: (start) => startTurn(context, start),
  interrupt: async (options) => (await import("./turn/end.ts")).interrupt(context, options),
  noteEdit: (edit) => noteEdit(context, edit),
  reviewWhenQuiet: (options) => reviewWhenQuiet(context, options),
  stop: async (options) => (await import("./review/stop.ts")).stop(context, options),
  undelivered: () => undelivered(context),
  confirmDelivery: (ids) => confirmDelivery(context, ids),
  advise: async (thought) => (await advice()).advise(context, thought),
  diagnose: async (failed) => (await advice()).diagnose(context, failed),
  summarize: async (conversation) => (await advice()).summarize(context, conversation),
  takeSummary: () =>
    mutate(context.summary, (stored) => {
      const { text } = stored;
      stored.text = undefined;
      return text;
    }),
});

async function statusOf(context: Context): Promise<GateStatus> {
  const { live, open } = await (await findings()).reconcile(context);
  const budget = await context.budget.get();
  const now = context.clock.now();
  return {
    running: (await liveRuns(context)).length,
    open: open.length,
    unverified: live.length - open.length,
    callsToday: callsToday(budget, now).length,
    dailyCalls: context.settings.dailyCalls,
    paused: budget.paused && budget.paused.until > now ? budget.paused : undefined,
  };
}
