// Changes that outlive their turn: those that no review has judged, and those with a finding that the agent returns to.
import { dirname } from "node:path";
import { ABSENT, advanceBase, findCheckout, fingerprint, readContent } from "@reflexkit/worktree";
import type { Context, SessionContext } from "../context.ts";
import { ledgerIn } from "../ledger/state.ts";
import { loadCopy } from "../redaction/copies.ts";
import type { Change } from "../selection/change.ts";
import { backlogIn, sessionsIn } from "./state.ts";
import type { Carried, Turn } from "./turn.ts";

/** A session that has been idle this long is taken to be closed. */
const IDLE_MS = 3_600_000;

/** The earlier changes that belong in this turn's review, one for each file. */
export async function carriedInto(context: SessionContext, turn: Turn, changes: Change[]): Promise<Carried[]> {
  const { session, shared } = context;
  const [backlog, sessions] = await Promise.all([backlogIn(shared).read(), sessionsIn(shared).read()]);
  const touched = new Set(changes.map(({ path }) => path));
  const hasLeft = (id: string) => {
    const { closed, endedAt = Date.now() } = sessions.get(id) ?? { closed: true };
    return closed || Date.now() - endedAt > IDLE_MS;
  };
  const unjudged = [...backlog.values()].flatMap(({ session: owner, ...entry }) => {
    if (owner === session) return entry;
    return touched.has(entry.path) || hasLeft(owner) ? { ...entry, inherited: true } : [];
  });
  // A fix is reviewed together with the change that failed.
  const seen = new Set(turn.changed.map(({ path }) => path));
  const { findings } = touched.size > 0 ? await ledgerIn(shared).get() : { findings: [] };
  const failed = findings
    .flatMap(({ closed, anchors }) => (closed ? [] : anchors))
    .filter(({ path }) => touched.has(path) && !seen.has(path))
    .map(({ path, from, version }): Carried => ({ path, before: from, after: version }));
  const all = [...turn.carried, ...unjudged, ...failed];
  return [...new Map(all.reverse().map((entry) => [entry.path, entry])).values()].reverse();
}

/** Extends the turn's changes back over the carried ones, less what anyone did to those files in between. */
export function withCarried(context: Context, changes: Change[], carried: Carried[]): Change[] {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  for (const { path, before: from, after: to, format, ...marks } of carried) {
    const found = byPath.get(path);
    if (found && found.before.version === from && from !== to) continue;
    const after = found?.after ?? ((marks.onOtherBranch && loadCopy(context, to)) || readContent(path));
    const atStart = found?.before ?? after;
    const [earlier = ABSENT, left = atStart] = [from, to].map((version) =>
      loadCopy(context, version, [atStart, after]),
    );
    const { version, text } = advanceBase(earlier, { from: left, to: atStart }, after);
    const root = findCheckout(dirname(path))?.root ?? context.root;
    const before = { version, text, format: version === ABSENT.version ? undefined : (format ?? atStart.format) };
    byPath.set(path, found ? { ...found, before } : { ...marks, path, root, before, after, committed: from });
  }
  return [...byPath.values()].filter(({ before, after }) => fingerprint(before) !== fingerprint(after));
}

/** Puts the `unjudged` changes in the backlog, and takes out the entries for `settled` paths that they replace. */
export async function updateBacklog(context: SessionContext, unjudged: Change[], settled: string[] = []) {
  const { session, shared } = context;
  if (unjudged.length + settled.length === 0) return;
  const replaced = new Set([...settled, ...unjudged.map(({ path }) => path)]);
  await backlogIn(shared).update((backlog) => {
    for (const [key, { path }] of backlog) if (replaced.has(path)) backlog.delete(key);
    for (const { path, renamedFrom, before, after, byTool, onOtherBranch, inherited } of unjudged) {
      const entry = { session, before: before.version, format: before.format ?? {}, byTool, onOtherBranch, inherited };
      if (renamedFrom) backlog.set(renamedFrom, { ...entry, path: renamedFrom, after: ABSENT.version });
      backlog.set(path, { ...entry, path, after: after.version, ...(renamedFrom && { before: ABSENT.version }) });
    }
  });
}
