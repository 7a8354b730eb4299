// What this session and the others in its checkout have done during a turn.
import { basename, dirname, join } from "node:path";
import { type Activity, findCheckout, statOf, within } from "@reflexkit/worktree";
import type { SessionContext } from "../context.ts";
import type { Command } from "../options.ts";
import type { Doings } from "./authors.ts";
import { presenceSince } from "./presence.ts";
import { type Edit, editsIn, sessionsIn } from "./state.ts";
import { lateWork, type Turn } from "./turn.ts";

interface Peer {
  session: string;
  roots: string[];
}

export interface Records {
  /** Undefined if the agent's calls are not all known. */
  calls?: readonly Activity[];
  edits: Edit[];
  /** The other sessions that have been at work since the turn began, and their edits. */
  peers: Peer[];
  peerEdits: Edit[];
}

export async function recordsOf(context: SessionContext, { startedAt }: Turn): Promise<Records> {
  const { session, shared } = context;
  const [calls, log, sessions] = await Promise.all([
    activityOf(context, session, startedAt),
    editsIn(shared).read(),
    sessionsIn(shared).read(),
  ]);
  const edits = log.filter(({ at }) => at >= startedAt);
  // A session that is between turns may still have a shell running.
  const isAtWork = ({ endedAt = startedAt, closed = false }) => endedAt >= startedAt || (calls && !closed);
  return {
    calls,
    edits: edits.filter((edit) => edit.session === session).map((edit) => followMerge(edit, context.root)),
    peerEdits: edits.filter((edit) => edit.session !== session),
    peers: [...sessions].flatMap(([id, presence]) =>
      id !== session && isAtWork(presence) ? { session: id, roots: presence.roots } : [],
    ),
  };
}

/** Once a worktree is removed, what was edited in it can only live on in the project's checkout. */
function followMerge(edit: Edit, root: string): Edit {
  const name = edit.root && !statOf(edit.root) && within(edit.root, edit.path);
  return name ? { ...edit, path: join(root, name), root: findCheckout(dirname(join(root, name)))?.root } : edit;
}

/** Whether a subagent or a background shell may have changed files since the turn's changes were last collected. */
export async function hasLateWork(context: SessionContext, turn: Turn): Promise<boolean> {
  const { startedAt } = lateWork(turn);
  if (startedAt === 0) return false;
  return (
    !turn.ended ||
    turn.editedAt >= startedAt ||
    Boolean((await activityOf(context, context.session, startedAt))?.length)
  );
}

const activityOf = async ({ activityOf: read }: SessionContext, session: string, since: number) =>
  read?.(session, since).catch(() => undefined);

export async function commandsOf(
  context: SessionContext,
  session: string,
  since: number,
): Promise<Command[] | undefined> {
  const commands = await context.commandsOf?.(session, since).catch(() => undefined);
  return commands?.map((command) => (typeof command === "string" ? { command } : command));
}

/** The calls of this session and of its peers that bear on these changed files. */
export async function doingsOf(
  context: SessionContext,
  turn: Turn,
  records: Records,
  paths: string[],
): Promise<{ own: Doings; others: Doings }> {
  const { startedAt: start } = turn;
  /** Where a session's calls are not known, one call as long as the turn stands in for them. */
  async function standIn(session: string, mustAsk: boolean): Promise<Activity[]> {
    const commands = mustAsk ? await commandsOf(context, session, start) : undefined;
    const named = paths.filter((path) => commands?.some(({ command }) => command.includes(basename(path))));
    return commands?.length === 0 ? [] : [{ start, anywhere: true, paths: named }];
  }

  const sharing = records.peers.filter(({ roots }) => paths.some((path) => roots.some((root) => within(root, path))));
  const presenceOf = await presenceSince(context, start);
  async function callsOf({ session }: Peer): Promise<readonly Activity[]> {
    // A guess at another session's calls must not outweigh what is known of ours.
    if (!records.calls) return standIn(session, true);
    // No end is reported for an edit tool's call, nor for any call of a session that was killed.
    const isStale = (call: Activity) =>
      call.anywhere ? !call.end && presenceOf(session) === "gone" : call.start < start;
    return ((await activityOf(context, session, start)) ?? []).filter((call) => !isStale(call));
  }
  const theirs = await Promise.all(sharing.map(callsOf));
  const isGuessed = turn.snapshot?.trees.length === 0;
  const calls = records.calls ?? (turn.earlier ? [] : await standIn(context.session, sharing.length > 0 || isGuessed));
  return { own: { calls, edits: records.edits }, others: { calls: theirs.flat(), edits: records.peerEdits } };
}
