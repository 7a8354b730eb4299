import { type Facts, readBranch, type Versions } from "@reflexkit/rule-engine";
import type { Snapshot } from "@reflexkit/worktree";
import { readActivity } from "../activity/log.ts";
import { memoize } from "../memoize.ts";
import { tellOnce } from "../notices.ts";
import type { NodeFeatures, Run } from "../run.ts";
import { firedKey, historyOf } from "./state.ts";

/** A command line makes one up from a project and a session's id. */
export type Session = Pick<Run, "project" | "sessionId" | "node"> & Partial<Pick<Run, "tell">>;

/** What the rules can ask about a session. Nothing is looked up until one does. */
export function historyFacts(session: Session, agent?: string): Facts {
  const { project } = session;
  const history = () => historyOf(session);
  const recall = <Value>(value: Promise<Value>) => value.catch(() => undefined);
  const known = memoize<Promise<Map<string, Versions> | undefined>>();
  const changes = (root: string) =>
    known(session, root, () =>
      inCheckout(session, async (node) => {
        const start = await snapshotFor(root, await history().start.get(), "sessionStart", session, node);
        return node.changedFiles(start, false);
      }),
    );
  return {
    branch: async (folder) =>
      (await readBranch(project.files, folder)) ?? inCheckout(session, (node) => node.gitBranch(folder)),
    tracked: (path) => inCheckout(session, (node) => node.isTracked(path)),
    prompt: async () => (await recall(history().turn.get()))?.prompt,
    hasFired: (rule) => recall(history().fired.get(firedKey(agent, rule))),
    filesIn: (folder) => inCheckout(session, (node) => node.filesIn(folder)),
    changed: (root) => changes(root).then((files) => files && [...files.keys()]),
    versions: async (path, root) => (await changes(root))?.get(path),
    async lastAttempt(key) {
      const last = await recall(history().attempt(key).get());
      if (!last?.pass) return last;
      const { root, at, snapshot, missed = [] } = last.pass;
      const changedSince = () =>
        inCheckout(session, async (node) => [
          ...missed,
          ...(await node.changedFiles(snapshot ?? node.snapshotAt(root, at), true)).keys(),
        ]);
      return { outcome: last.outcome, changedSince };
    },
  };
}

/** A rule that was added since, or a worktree that was entered since, has no snapshot. File times then stand in. */
export async function snapshotFor(
  root: string,
  taken: Snapshot | null | undefined,
  moment: "sessionStart" | "turnStart",
  { project, sessionId }: Session,
  node: NodeFeatures,
): Promise<Snapshot> {
  if (taken?.root === node.snapshotAt(root, 0).root) return taken;
  const activity = await readActivity(project.store, sessionId);
  return node.snapshotAt(root, activity[moment] ?? activity.sessionStart ?? Date.now());
}

/** Looks at the checkout. When that fails, it gives nothing and the user hears why. */
export async function inCheckout<Value>(session: Session, look: (node: NodeFeatures) => Promise<Value>) {
  const node = await session.node().catch(() => undefined);
  return (
    node &&
    look(node).catch(async (error) => {
      const text = `reflex: The project's files could not be compared (${Object(error).message}). Until they can, rules that depend on them count as unmet.`;
      session.tell?.(await tellOnce(session.project, session.sessionId, "checkout", text));
      return undefined;
    })
  );
}
