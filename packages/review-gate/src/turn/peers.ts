import { basename } from "node:path";
import type { Change } from "../content/change.ts";
import { absorb } from "../content/compare.ts";
import type { SessionContext } from "../context.ts";
import { within } from "../paths.ts";
import type { Turn } from "../state.ts";

export interface Peer {
  session: string;
  roots: string[];
}

/** The other sessions of this project that have had a turn running since ours began. */
export async function peersOf(context: SessionContext, turn: Turn): Promise<Peer[]> {
  return [...(await context.sessions.read())]
    .filter(([session, { endedAt }]) => session !== context.session && (endedAt ?? turn.startedAt) >= turn.startedAt)
    .map(([session, { roots }]) => ({ session, roots }));
}

/** Takes out what other sessions did. A change that could be anyone's stays, since it must be reviewed by someone. */
export async function withoutPeers(
  context: SessionContext,
  turn: Turn,
  peers: Peer[],
  changes: Change[],
): Promise<Change[]> {
  const isTheirs = ({ session, at }: { session?: string; at: number }) =>
    session !== undefined && session !== context.session && at >= turn.startedAt;
  const theirEdits = (await context.edits.read()).filter(isTheirs);
  if (peers.length + theirEdits.length === 0) return changes;

  const ours = new Set([...turn.edits, ...turn.carried].map(({ path }) => path));
  const theirReviews = (await context.ledger.get()).reviewed.filter(isTheirs);
  const sharing = peers.filter(({ roots }) => changes.some(({ path }) => roots.some((root) => within(root, path))));
  const commandsOf = async (session: string) =>
    sharing.length === 0 ? undefined : await context.commandsOf?.(session, turn.startedAt).catch(() => undefined);
  const ourCommands = await commandsOf(context.session);
  const theirCommands = (await Promise.all(sharing.map(({ session }) => commandsOf(session)))).flatMap(
    (all) => all ?? [],
  );

  return changes.filter((change) => {
    const { path, current } = change;
    const names = (command: string) => command.includes(basename(path));
    const edits = theirEdits.filter((edit) => edit.path === path);
    for (const edit of edits) {
      const [from, to] = [context.snapshots.load(edit.before), context.snapshots.load(edit.after)];
      if (from && to) change.base = absorb(change.base, { from, to }, current);
    }
    if (ours.has(path) || ourCommands?.some(names)) return true;
    if (edits.at(-1)?.after === current.version) return false;
    if (theirReviews.some((entry) => entry.path === path && entry.version === current.version)) return false;
    return !ourCommands || !(theirCommands.some(names) || (ourCommands.length === 0 && theirCommands.length > 0));
  });
}
