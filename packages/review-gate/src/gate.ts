import type { Conversation, FailedCommand, Thought } from "./advice.ts";
import { callsToday } from "./calls/budget.ts";
import { liveRuns } from "./calls/leases.ts";
import { budgetIn, historyIn } from "./calls/state.ts";
import { type Context, createContext, type SessionContext, withSession } from "./context.ts";
import { isSerious, ledgerIn } from "./ledger/state.ts";
import type { GateOptions } from "./options.ts";
import { outboxIn, takeNotices } from "./outbox.ts";
import type {
  Advice,
  Counts,
  Dismissal,
  Finding,
  GateStatus,
  HistoryEntry,
  Notice,
  ReviewReport,
  StopOutcome,
} from "./results.ts";
import { reviewWhenQuiet } from "./review/background.ts";
import type { ReviewOptions } from "./review/on-demand.ts";
import type { StopOptions } from "./review/stop.ts";
import { countsIn } from "./status.ts";
import { noteEdit, type ToolEdit } from "./turn/edit.ts";
import type { Interruption } from "./turn/interrupt.ts";
import { startTurn, type TurnStart } from "./turn/start.ts";

export interface Gate {
  session(id: string): GateSession;
  /** Reviews the working tree or a branch now. */
  review(options?: ReviewOptions): Promise<ReviewReport>;
  findings(): Promise<Finding[]>;
  /** Resolves to the findings that were dismissed. The reviewer is shown them, with the reason, from then on. */
  dismiss(ids: readonly string[] | "all", options?: { reason?: string }): Promise<Finding[]>;
  dismissals(): Promise<Dismissal[]>;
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
      (await ledgerIn(context.shared).get()).findings.length === 0 ? [] : (await findings()).listFindings(context),
    dismiss: async (ids, { reason } = {}) => (await findings()).dismiss(context, ids, reason),
    dismissals: async () => (await findings()).listDismissals(context),
    status: () => statusOf(context),
    counts: () => countsIn(context.shared, context.clock.now()),
    history: (range) => historyIn(context.shared).read(range),
  };
}

const sessionOf = (context: SessionContext): GateSession => ({
  startTurn: (start) => startTurn(context, start),
  interrupt: async (options) => (await import("./turn/interrupt.ts")).interrupt(context, options),
  noteEdit: (edit) => noteEdit(context, edit),
  reviewWhenQuiet: (options) => reviewWhenQuiet(context, options),
  stop: async (options) => (await import("./review/stop.ts")).stop(context, options),
  undelivered: () => undelivered(context),
  confirmDelivery: async (ids) => (await takeNotices(context.own, ({ id }) => ids.includes(id))).map(({ id }) => id),
  advise: async (thought) => (await advice()).advise(context, thought),
  diagnose: async (failed) => (await advice()).diagnose(context, failed),
  summarize: async (conversation) => (await advice()).summarize(context, conversation),
  takeSummary: async () => (await advice()).takeSummary(context),
});

/** A FAIL is left out once none of its findings is open, since it would send the agent after a fault that is gone. */
async function undelivered(context: SessionContext): Promise<Notice[]> {
  const queued = [...(await outboxIn(context.own).read()).values()];
  const hasFail = queued.some((notice) => notice.findings.length > 0);
  const { open } = hasFail ? await (await findings()).findingStates(context) : { open: [] };
  return queued.flatMap(({ findings: ids, ...notice }) =>
    ids.length === 0 || open.some(({ id }) => ids.includes(id)) ? notice : [],
  );
}

async function statusOf(context: Context): Promise<GateStatus> {
  const { live, open } = await (await findings()).findingStates(context);
  const budget = await budgetIn(context.store).get();
  const now = context.clock.now();
  return {
    running: (await liveRuns(context)).length,
    open: open.filter(isSerious).length,
    unverified: live.filter((finding) => isSerious(finding) && !open.includes(finding)).length,
    callsToday: callsToday(budget, now).length,
    dailyCalls: context.settings.dailyCalls,
    paused: budget.paused && budget.paused.until > now ? budget.paused : undefined,
  };
}
