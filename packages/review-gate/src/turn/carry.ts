// Changes that outlive their turn: those that no review has judged, and those with a finding that the agent returns to.
import { dirname } from "node:path";
import { ABSENT, findCheckout, fingerprint, readContent, withoutOwnRevisions } from "@reflexkit/worktree";
import type { Context, SessionContext } from "../context.ts";
import { type Anchor, ledgerIn } from "../ledger/state.ts";
import { loadCopy } from "../redaction/copies.ts";
import type { Change } from "../selection/change.ts";
import { presenceSince } from "./presence.ts";
import { BACKLOG_MS, backlogIn } from "./state.ts";
import type { Carried, Turn } from "./turn.ts";

/**
 * The earlier changes that belong in this turn's review, one for each file, and the ids of the findings that do not,
 * since another session answers for them.
 */
export async function carriedInto(context: SessionContext, turn: Turn, changes: Change[]) {
  const { session, shared } = context;
  const [backlog, presenceOf, { findings }] = await Promise.all([
    backlogIn(shared).read(),
    presenceSince(context, turn.startedAt),
    ledgerIn(shared).get(),
  ]);
  const touched = new Map(changes.map((change) => [change.path, change]));
  const unjudged = [...backlog.values()].flatMap((entry) => {
    if (Date.now() - (entry.queuedAt ?? 0) > BACKLOG_MS) return [];
    // What this turn has put there itself is still among its changes.
    if (entry.session === session) return entry.turn === turn.startedAt ? [] : entry;
    const presence = presenceOf(entry.session);
    return presence === "gone" || (presence === "idle" && touched.has(entry.path)) ? { ...entry, inherited: true } : [];
  });

  const isOurChange = ({ path, from, version }: Anchor) =>
    touched.get(path)?.before.version === from && touched.get(path)?.after.version === version;
  const foreign = findings.filter(
    ({ session: owner = session, anchors }) =>
      owner !== session && presenceOf(owner) === "present" && !anchors.some(isOurChange),
  );
  // A fix is reviewed together with the change that failed.
  const seen = new Set(turn.changed.map(({ path }) => path));
  const failed = findings
    .flatMap((finding) => (finding.closed || foreign.includes(finding) ? [] : finding.anchors))
    .filter(({ path }) => touched.has(path) && !seen.has(path))
    .map(({ path, from, version }): Carried => ({ path, before: from, after: version }));

  const carried = new Map<string, Carried>();
  for (const entry of [...turn.carried, ...unjudged, ...failed])
    if (!carried.has(entry.path)) carried.set(entry.path, entry);
  return { carried: [...carried.values()], foreign: foreign.map(({ id }) => id) };
}

/** Extends the turn's changes back over the carried ones, less what anyone did to those files in between. */
export function withCarried(context: Context, changes: Change[], carried: Carried[]): Change[] {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  for (const { path, before: from, after: to, format, byTool, onOtherBranch, inherited } of carried) {
    const found = byPath.get(path);
    if (found && found.before.version === from && from !== to) continue;
    const after = found?.after ?? ((onOtherBranch && loadCopy(context, to)) || readContent(path));
    const atStart = found?.before ?? after;
    const [earlier = ABSENT, left = atStart] = [from, to].map((version) =>
      loadCopy(context, version, [atStart, after]),
    );
    const { version, text } = withoutOwnRevisions(earlier, [
      { content: left, own: true },
      { content: atStart, own: false },
    ]);
    const root = findCheckout(dirname(path))?.root ?? context.root;
    const before = { version, text, format: version === ABSENT.version ? undefined : (format ?? atStart.format) };
    byPath.set(
      path,
      found ? { ...found, before } : { path, root, before, after, committed: from, byTool, onOtherBranch, inherited },
    );
  }
  return [...byPath.values()].filter(({ before, after }) => fingerprint(before) !== fingerprint(after));
}

/** Puts the `unjudged` changes in the backlog, in place of the entries that were `taken` into them or into a review. */
export async function updateBacklog(
  { session, shared }: SessionContext,
  { startedAt: turn }: Turn,
  unjudged: Change[],
  taken: Carried[],
) {
  const queued = new Map(taken.map(({ path, queuedAt }) => [path, queuedAt]));
  await backlogIn(shared).update((backlog) => {
    const add = (entry: Carried) =>
      backlog.set(`${session} ${entry.path}`, {
        ...entry,
        session,
        turn,
        queuedAt: queued.get(entry.path) ?? Date.now(),
      });
    for (const [key, entry] of backlog) if (entry.session === session && entry.turn === turn) backlog.delete(key);
    for (const { session: owner, path } of taken) for (const id of [owner, session]) backlog.delete(`${id} ${path}`);
    for (const { path, renamedFrom, before, after, byTool, onOtherBranch, inherited } of unjudged) {
      const entry = { before: before.version, format: before.format ?? {}, byTool, onOtherBranch, inherited };
      if (renamedFrom) add({ ...entry, path: renamedFrom, after: ABSENT.version });
      add({ ...entry, path, after: after.version, ...(renamedFrom && { before: ABSENT.version }) });
    }
  });
}
