// A session's turn, and every way in which it changes. Nothing here reads a clock or a disk.
import type { Format, Snapshot } from "@reflexkit/worktree";
import { shorten } from "../text.ts";

/** A turn that has been silent this long died with its host. */
const ABANDONED_AFTER_MS = 6 * 3_600_000;
const MAX_EARLIER_REQUEST_CHARS = 600;
const MAX_DIAGNOSED = 100;

export interface Turn {
  ended: boolean;
  /** By the gate's clock. */
  activeAt: number;
  promptedAt: number;
  /** A prompt came while it ran. The host may take that up after the turn's end, without another start. */
  queued: boolean;
  /** The person's last prompts, masked, the newest last. */
  requests: string[];

  /** The project at the turn's start. It is missing if the start was not recorded. */
  snapshot?: Snapshot;
  /** The version of the copy that has line hashes for the uncommitted files that were not copied themselves. */
  lineHashes?: string;
  /** The turn answers for what the agent did from then on. This and the next two are real times, like those of files. */
  startedAt: number;
  editedAt: number;
  /** When its changes were last collected. Once it has ended, later ones belong to the next turn. */
  collectedAt: number;
  /** The files that the agent was seen to have changed. */
  changed: FileVersion[];
  /** Set if it follows another turn without a snapshot of its own: where that turn left its files. */
  earlier?: FileVersion[];
  /** Changes from before the turn that are reviewed with it. */
  carried: Carried[];
  /** Changes that an interrupt set aside, as release 0.1.0 stored them. */
  leftover?: Carried[];

  /** Counted from one prompt of a person to the next. */
  rounds: number;
  calls: number;
  diagnoses: number;
  /** The change for which the last stop was blocked, and whether the agent has since answered instead of changing it. */
  blocked?: { change: string; answered: boolean };
  diagnosed: string[];
  /** The last line given to the user. */
  told?: string;
}

export interface FileVersion {
  path: string;
  version: string;
  judged?: boolean;
}

/** A file that an agent took from one version to another. */
export interface Carried {
  path: string;
  before?: string;
  after: string;
  /** The format before the change. */
  format?: Format;
  byTool?: boolean;
  onOtherBranch?: boolean;
  /** The session in whose backlog it was found, and when it first went there. */
  session?: string;
  queuedAt?: number;
  /** Another session made it. */
  inherited?: boolean;
}

export const NO_TURN: Turn = {
  ...{ ended: true, activeAt: 0, promptedAt: 0, queued: false, requests: [] },
  ...{ startedAt: 0, editedAt: 0, collectedAt: 0, changed: [], carried: [] },
  ...{ rounds: 0, calls: 0, diagnoses: 0, diagnosed: [] },
};

export interface Prompt {
  now: number;
  /** False when the agent only moves to another worktree or starts a subagent. */
  isPrompt: boolean;
  byPerson: boolean;
  request?: string;
}

export const isOver = (turn: Turn, now: number): boolean => turn.ended || now - turn.activeAt > ABANDONED_AFTER_MS;

export const started = (turn: Turn, prompt: Prompt, start: Pick<Turn, "lineHashes"> & { snapshot: Snapshot }): Turn =>
  prompted(
    {
      ...turn,
      ...start,
      ...{ ended: false, queued: false, startedAt: start.snapshot.at, collectedAt: 0 },
      ...{ changed: [], earlier: undefined, carried: turn.leftover ?? [], leftover: undefined, blocked: undefined },
    },
    prompt,
  );

/** A turn that has not ended goes on through a prompt, so that a queued one loses nothing. */
export function joined(turn: Turn, prompt: Prompt, more: Snapshot["trees"]): Turn {
  const { snapshot } = turn;
  const added = more.filter(({ root }) => snapshot?.trees.every((tree) => tree.root !== root));
  const extended = snapshot && { ...snapshot, trees: [...snapshot.trees, ...added] };
  return prompted({ ...turn, snapshot: extended, queued: turn.queued || prompt.isPrompt }, prompt);
}

function prompted(turn: Turn, { now, isPrompt, byPerson, request }: Prompt): Turn {
  // "Yes, do that" means little without what came before.
  const earlier = turn.requests.slice(-2).map((text) => shorten(text, MAX_EARLIER_REQUEST_CHARS));
  return {
    ...turn,
    ...(byPerson && { rounds: 0, calls: 0, diagnoses: 0, blocked: undefined, told: undefined }),
    activeAt: now,
    promptedAt: isPrompt ? now : turn.promptedAt,
    requests: request ? [...earlier, request] : turn.requests,
  };
}

/** What follows an ended turn when no start is recorded: the same snapshot, but only what the agent has done since. */
export const following = (turn: Turn): Turn => ({
  ...turn,
  startedAt: Math.max(turn.collectedAt, turn.startedAt),
  earlier: [...(turn.earlier ?? []), ...turn.changed],
  changed: [],
  carried: [],
});

/** Of a turn that ended, what came after. Of one that died with its host, all that is known to be the agent's. */
export const lateWork = (turn: Turn): Turn => (turn.ended ? following(turn) : { ...turn, earlier: turn.earlier ?? [] });

/** A stop after the turn has ended belongs to it only if a hook or a queued prompt has continued it. */
export const stopping = (turn: Turn, continued: boolean): Turn =>
  turn.ended && !continued && !turn.queued ? following(turn) : turn;

/** For a turn whose start was not recorded, once its time is known. */
export const backdated = (turn: Turn, snapshot: Snapshot): Turn => ({ ...turn, snapshot, startedAt: snapshot.at });

export const edited = (turn: Turn, now: number, editedAt: number): Turn => ({ ...turn, activeAt: now, editedAt });

export interface Collection extends Pick<Turn, "collectedAt" | "changed" | "carried"> {
  /** The calls that its review took. */
  calls?: number;
}

/** A file that was once the agent's stays so for the turn, even if someone else writes to it later. */
export function collected(turn: Turn, { collectedAt, changed, carried, calls = 0 }: Collection): Turn {
  const byPath = new Map([...turn.changed, ...changed].map((file) => [file.path, file]));
  return { ...turn, collectedAt, carried, changed: [...byPath.values()], calls: turn.calls + calls };
}

export const called = (turn: Turn, calls: number): Turn => ({ ...turn, calls: turn.calls + calls });

/** Whether a stop over this change follows a block with nothing changed, so that its message is the agent's answer. */
export const isAnswering = ({ blocked }: Turn, change: string): boolean =>
  blocked?.change === change && !blocked.answered;

export interface Stop {
  now: number;
  /** Identifies the turn's whole change. */
  change: string;
  hasBlockingFinding: boolean;
  hasAnswered: boolean;
  /** A subagent is still at work. */
  working: boolean;
  /** The rounds that review may use. */
  maxRounds: number;
}

/** Blocks the stop, by counting a round, or lets it through. Once the agent has answered, more rounds would add nothing. */
export function stopped(turn: Turn, stop: Stop): Turn {
  const { now, change, hasBlockingFinding, hasAnswered, working, maxRounds } = stop;
  const answered = hasAnswered || (turn.blocked?.change === change && turn.blocked.answered);
  if (hasBlockingFinding && !answered && turn.rounds < maxRounds)
    return { ...turn, ended: false, activeAt: now, rounds: turn.rounds + 1, blocked: { change, answered: false } };
  return { ...turn, ended: turn.ended || !working, blocked: answered ? { change, answered } : undefined };
}

export const told = (turn: Turn, line: string | undefined): Turn => ({ ...turn, told: line });

/** A queued prompt runs at once after an interrupt, so the turn then simply goes on. */
export const interrupted = (turn: Turn): Turn => ({ ...turn, ended: turn.ended || !turn.queued, queued: false });

/** Counts a diagnosis, unless this failure has had one or the turn has had enough. */
export function diagnosing(turn: Turn, failure: string, most: number): [Turn, boolean] {
  if (turn.diagnosed.includes(failure) || turn.diagnoses >= most) return [turn, false];
  const diagnosed = [...turn.diagnosed, failure].slice(-MAX_DIAGNOSED);
  return [{ ...turn, diagnoses: turn.diagnoses + 1, diagnosed }, true];
}
