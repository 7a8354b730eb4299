import type { Scope, Store, Value } from "@reflexkit/session-store";
import type { Ledger } from "./ledger/ledger.ts";
import type { Failure } from "./options.ts";
import type { HistoryEntry, Notice } from "./results.ts";

/** What a live process holds. It ends with the process, or at `until`. */
export interface Lease {
  id: string;
  pid: number;
  until: number;
}

/** A review under way, with the path and version of each file in it. */
export interface Run extends Lease {
  files: [string, string][];
}

export interface Budget {
  calls: number[];
  leases: Lease[];
  paused?: Failure & { until: number };
}

/** A checkout as it was when a turn began. */
export interface Baseline {
  root: string;
  /** Real time, since it is compared with the times of files. */
  at: number;
  head?: string;
  /** The length of HEAD's reflog in bytes. */
  reflog: number;
  stashes: string[];
  worktrees: string[];
  /** Each uncommitted file with its version, or with an empty one if there were too many to copy. */
  dirty: [string, string][];
  /** Those of them whose changes git does not report. */
  unwatched?: string[];
  /** The snapshot that holds the outlines of files that were not copied. */
  outlines?: string;
}

/** A file that the agent took from one version to another. */
export interface Edit {
  path: string;
  /** The checkout that held it. */
  root?: string;
  before?: string;
  after: string;
  /** It lies in another repository, and is only named as not covered. */
  foreign?: boolean;
}

export interface Turn {
  startedAt: number;
  activeAt: number;
  promptedAt?: number;
  ended: boolean;
  /** A prompt came while it ran. The host may take that up after the turn's end, without another start. */
  queued?: boolean;
  /** The person's last prompts, masked, the newest last. */
  requests: string[];
  baselines: Baseline[];
  edits: Edit[];
  /** Work of an earlier turn that no stop has seen. */
  carried: Edit[];
  /** What the next turn will carry. */
  leftover: Edit[];
  rounds: number;
  /** Findings that have used up their rounds. */
  released: string[];
  diagnoses: number;
  diagnosed: string[];
  /** The last line given to the user. */
  told?: string;
  gitFailure?: string;
}

/** Apart from the turn, since waiting processes poll it. */
interface Pace {
  edits: number;
  editedAt: number;
  stops: number;
  reviewedAt?: number;
}

interface Presence {
  roots: string[];
  endedAt?: number;
}

/** The fingerprint of a withheld file. */
export interface Print {
  path: string;
  version: string;
  lines: number[];
}

const DAY_MS = 86_400_000;

export function projectState(store: Store, project: string) {
  const scope = store.project(project);
  return {
    ledger: value<Ledger>(scope, "ledger", { findings: [], reviewed: [] }),
    running: value<{ runs: Run[] }>(scope, "runs", { runs: [] }),
    withheld: value<{ prints: Print[] }>(scope, "withheld", { prints: [] }),
    budget: value<Budget>(store.user(), "budget", { calls: [], leases: [] }),
    sessions: scope.table<Presence>("review-sessions", {
      schema: shaped<Presence>({ roots: [] }),
      maxEntries: 100,
      ttlMs: DAY_MS,
    }),
    edits: scope.log<Edit & { session: string; at: number }>("review-edits", {
      schema: shaped({ path: "", after: "", session: "", at: 0 }),
      ttlMs: DAY_MS,
    }),
    history: scope.log<HistoryEntry>("review-history", {
      schema: shaped<HistoryEntry>({ at: 0, purpose: "review", files: [], outcome: "", summary: "", bytes: 0, ms: 0 }),
    }),
  };
}

export function sessionState(store: Store, id: string) {
  const scope = store.session(id);
  return {
    turn: value<Turn>(scope, "turn", {
      startedAt: 0,
      activeAt: 0,
      ended: true,
      requests: [],
      baselines: [],
      edits: [],
      carried: [],
      leftover: [],
      rounds: 0,
      released: [],
      diagnoses: 0,
      diagnosed: [],
    }),
    pace: value<Pace>(scope, "pace", { edits: 0, editedAt: 0, stops: 0 }),
    outbox: scope.table<Notice & { findings: string[] }>("review-outbox", {
      schema: shaped({ id: "", text: "", line: "", findings: [] }),
      maxEntries: 20,
    }),
    summary: value<{ text?: string }>(scope, "summary", {}),
  };
}

/** Changes a stored value in place, atomically, and gives what `change` returns. It may run more than once. */
export async function mutate<T, Result>(stored: Value<T>, change: (current: T) => Result): Promise<Result> {
  let result!: Result;
  await stored.update((current) => {
    result = change(current);
    return current;
  });
  return result;
}

const value = <T extends object>(scope: Scope, name: string, initial: T): Value<T> =>
  scope.value(`review-${name}`, { initial, schema: shaped(initial) });

/** Accepts what has the sample's fields. A schema library would cost more to load than a turn's start may take. */
const shaped =
  <T extends object>(sample: T) =>
  (data: unknown): data is T =>
    data instanceof Object &&
    Object.entries(sample).every(([key, field]) => Reflect.get(data, key)?.constructor === field.constructor);
