import { basename, dirname, join, parse, resolve, sep } from "node:path";
import { findCheckout, worktreesOf } from "../git/checkout.ts";
import { realPath, statOf, within } from "../paths.ts";
import { addCleaned, addInSubmodules, addOverwritten, recurses } from "./discards.ts";
import { hasToolName } from "./rebuildable.ts";
import { assertKnownTopics, droppedRefs } from "./refs.ts";
import { addAll, search } from "./search.ts";
import type { GitThreat, Loss, PathThreat, Threat } from "./threat.ts";
import { readTracking, type Tracking } from "./tracking.ts";

/**
 * Works out what each threat would destroy, without changing anything. The result is an error where the disk or git
 * gave no answer. `tops` are folders such as the home and the project, above which a name like `.cache` says nothing.
 */
export async function findLosses(threats: readonly Threat[], tops: readonly string[] = []): Promise<(Loss | Error)[]> {
  const realTops = tops.map((top) => realPath(resolve(top)));
  // A wildcard gives many paths in one folder.
  const roots = new Map<string, string | undefined>();
  const rootOf = (folder: string) =>
    (roots.has(folder) ? roots : roots.set(folder, findCheckout(folder)?.root)).get(folder);
  const located = threats.map((threat) => (threat.kind === "git" ? threat : locate(threat, realTops, rootOf)));
  const gitThreats = threats.filter((threat) => threat.kind === "git");

  // One `git status` serves all the paths in a checkout.
  const trackings = new Map<string, Promise<Tracking>>();
  const trackingOf = (root: string) => {
    const names = () =>
      located.flatMap((other) => ("root" in other && other.root === root ? (within(root, other.path) ?? "") : []));
    const tracking = trackings.get(root) ?? readTracking(root, names());
    trackings.set(root, tracking);
    return tracking;
  };

  const losses: (Loss | Error)[] = [];
  for (const threat of located) {
    const loss: Loss = { threat, files: [], refs: [], others: [] };
    try {
      if (threat.kind === "git") await addGitLoss(loss, threat, gitThreats);
      else {
        const { path, root, top, select } = threat;
        // Where git gives no answer, every file counts as one that it does not have.
        await search(loss, path, top, root ? await trackingOf(root).catch(() => undefined) : undefined, { select });
      }
      losses.push(loss);
    } catch (error) {
      losses.push(error as Error);
    }
  }
  return losses;
}

function locate(threat: PathThreat, tops: readonly string[], rootOf: (folder: string) => string | undefined) {
  const written = resolve(threat.path);
  // On a disk that ignores case, git knows a file only by its real spelling.
  const stats = statOf(written);
  const path = stats?.isSymbolicLink() ? join(realPath(dirname(written)), basename(written)) : realPath(written);
  const checkout = rootOf(stats?.isDirectory() ? path : dirname(path));
  const [top = parse(path).root] = [...tops, ...(checkout ? [checkout] : [])]
    .filter((folder) => folder === path || within(folder, path))
    .sort((a, b) => b.length - a.length);
  const needsGit = stats && !path.split(sep).includes(".git") && !(stats.isDirectory() && hasToolName(path));
  return { ...threat, path, top, root: needsGit ? checkout : undefined };
}

async function addGitLoss(loss: Loss, given: GitThreat, all: readonly GitThreat[]): Promise<void> {
  const threat = { ...given, cwd: realPath(resolve(given.cwd)) };
  if (threat.onRemote) await assertKnownTopics(threat.cwd, threat);
  // A folder that is not there yet is one that the same command makes.
  if (!statOf(threat.cwd)) return;
  const checkout = findCheckout(threat.cwd);
  if (!checkout) throw new Error(`${threat.cwd} is in no git repository that could be read`);
  const { root, commonDir } = checkout;
  const { content = [], checkouts } = threat;

  if (!checkouts && content.length > 0) {
    const add = threat.inSubmodules ? addInSubmodules : content.includes("unstaged") ? addOverwritten : addCleaned;
    await add(loss, root, threat);
    if (add === addOverwritten && (await recurses(root, threat))) await addInSubmodules(loss, root, threat);
  }
  for (const given of (checkouts ?? []).map((folder) => realPath(resolve(folder)))) {
    // Git also takes the last part of a worktree's path for it.
    const path = statOf(given) ? given : worktreesOf(checkout).find((other) => basename(other) === basename(given));
    const removed = path && findCheckout(path);
    if (!removed || removed.root !== path) continue;
    // Without force, git removes only a checkout that has no changes.
    const states = content.includes("unstaged") ? undefined : (["ignored"] as const);
    await search(loss, path, path, await readTracking(path), { states });
    if (removed.gitDir !== removed.commonDir) addAll(loss.others, removed.gitDir);
  }
  const together = all.filter(({ cwd }) => findCheckout(realPath(resolve(cwd)))?.commonDir === commonDir);
  loss.refs = await droppedRefs(root, threat, together);
}
