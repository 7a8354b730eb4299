import { join } from "node:path";
import { statOf } from "../content/content.ts";
import type { Baseline } from "../state.ts";
import { commitOf, gitFields, gitLines, mergeBase, pathsBetween } from "./git.ts";
import { type Checkout, worktreesOf } from "./locate.ts";
import { type Move, movesSince, stashesOf } from "./reflog.ts";
import type { Status } from "./status.ts";

/** Two commits, whose difference may have entered the working tree. */
interface Arrival {
  from?: string;
  to: string;
}

export interface History {
  /** The commits that were written since the baseline, here or in a worktree that was merged and removed. */
  own: string[];
  /** The paths that they touch. */
  committed: string[];
  /** What checkouts, pulls, merges, rebases and stashes may have brought in, in order. */
  arrivals: Arrival[];
  /** What `git merge --squash` seems to have brought in. */
  squashes: Arrival[];
  /** The newest branches that HEAD does not contain. */
  branches: string[];
  /** The paths that were committed only to such a branch, with its tip. */
  shelved: Map<string, string>;
}

const WRITES_A_COMMIT = /^(commit|am|revert)\b|\(continue\)$/;

export async function historySince(checkout: Checkout, baseline: Baseline, { head, dirty }: Status): Promise<History> {
  const { root } = checkout;
  const moves = await movesOf(checkout, baseline, head);
  const { own, arrivals } = await sortMoves(root, moves);
  own.push(...(await fromRemovedWorktrees(checkout, baseline, moves, own)));

  // A popped stash has left the list. One that was only applied is most likely the newest.
  const left = stashesOf(checkout);
  const stashes = baseline.stashes.filter((stash, index, all) => !left.includes(stash) || index >= all.length - 2);
  const [merging, picking, stashed, committed, branches] = await Promise.all([
    merged(root, head, "MERGE_HEAD"),
    commitOf(root, "CHERRY_PICK_HEAD"),
    Promise.all(stashes.slice(-10).map((stash) => inStash(root, stash))),
    pathsOf(root, own),
    head ? otherBranches(root) : [],
  ]);
  if (picking) arrivals.push({ from: await commitOf(root, `${picking}^`), to: picking });
  const others = branches.filter((tip) => !own.includes(tip));
  return {
    own,
    squashes: await squashesOf(checkout, baseline, others, new Set([...dirty, ...committed])),
    committed,
    branches,
    shelved: await shelvedPaths(root, own, branches, workByTip(moves)),
    arrivals: [...arrivals, ...merging, ...stashed.flat()].filter(({ from, to }) => from !== to),
  };
}

async function sortMoves(root: string, moves: Move[]): Promise<Pick<History, "own" | "arrivals">> {
  const own: string[] = [];
  const arrivals: Arrival[] = [];
  let rebase = { onto: "", resolved: false };
  for (const { from, to, action } of moves) {
    const last = arrivals.at(-1);
    if (action.endsWith("(start)")) rebase = { onto: to, resolved: false };
    if (action === "commit (merge)") arrivals.push(...(await merged(root, from, `${to}^2`)));
    // Once the agent has resolved a conflict, only the new base of that rebase is someone else's.
    if (action.endsWith("(continue)") && rebase.onto && !rebase.resolved) {
      arrivals.push(...(await merged(root, arrivals.pop()?.from, rebase.onto)));
      rebase.resolved = true;
    }
    if (WRITES_A_COMMIT.test(action)) own.push(to);
    else if (rebase.resolved && /\((pick|finish)\)$/.test(action)) continue;
    // Only the net effect counts: a rebase takes the agent's commits away and brings them back.
    else if (last && last.to === from) last.to = to;
    else arrivals.push({ from, to });
  }
  return { own, arrivals };
}

/** Merged commits that were written during the turn, and that no remote or worktree has. Their reflog went with theirs. */
async function fromRemovedWorktrees(
  checkout: Checkout,
  baseline: Baseline,
  moves: Move[],
  own: string[],
): Promise<string[]> {
  const merges = moves.filter(({ action }) => /^merge\b|^commit \(merge\)/.test(action)).map(({ to }) => to);
  if (merges.length === 0 || !baseline.head) return [];
  const others = [checkout.main, ...worktreesOf(checkout)].filter((root) => root !== checkout.root);
  const heads = await Promise.all(others.map((root) => commitOf(root, "HEAD").catch(() => undefined)));
  const known = ["--not", "--remotes", baseline.head, ...heads.flatMap((head) => head ?? [])];
  const [since, identity] = [Math.floor(baseline.at / 1000), await madeByUs(checkout.root)];
  if (!identity) return [];
  const flags = ["--reverse", "--no-merges", "--format=%at %H", `--max-age=${since}`, ...identity];
  return (await gitLines(checkout.root, ["rev-list", ...flags, ...merges, ...known]))
    .map((line) => line.split(" "))
    .flatMap(([written, commit = ""]) => (Number(written) > since && !own.includes(commit) ? commit : []));
}

/** The flags that keep only commits made under the user's address. */
async function madeByUs(root: string): Promise<string[] | undefined> {
  const [identity = ""] = await gitLines(root, ["var", "GIT_COMMITTER_IDENT"]).catch(() => []);
  const address = /<.+>/.exec(identity)?.[0];
  return address ? ["--fixed-strings", `--committer=${address}`] : undefined;
}

/** A squash is not logged. Its signs are that a merge was begun and that every file of an older branch has changed. */
async function squashesOf(
  checkout: Checkout,
  baseline: Baseline,
  tips: string[],
  changed: Set<string>,
): Promise<Arrival[]> {
  const { root, gitDir } = checkout;
  if ((statOf(join(gitDir, "ORIG_HEAD"))?.mtimeMs ?? 0) < baseline.at || tips.length === 0) return [];
  const squashes: Arrival[] = [];
  for (const to of await gitLines(root, [
    "rev-list",
    "--no-walk",
    `--min-age=${Math.floor(baseline.at / 1000)}`,
    ...tips,
  ])) {
    const from = await mergeBase(root, "HEAD", to);
    if (from && (await pathsBetween(root, from, to)).every((path) => changed.has(path))) squashes.push({ from, to });
  }
  return squashes;
}

/** For each commit that HEAD was on, the agent's commits whose work it holds, also after a merge or rebase. */
function workByTip(moves: Move[]): Map<string | undefined, string[]> {
  const work = new Map<string | undefined, string[]>();
  let rebased: string[] = [];
  for (const { from, to, action } of moves) {
    const held = work.get(from) ?? [];
    if (action.endsWith("(start)")) rebased = held;
    else if (action.endsWith("(finish)")) work.set(to, [...rebased, ...held]);
    else if (WRITES_A_COMMIT.test(action)) work.set(to, [...held, to]);
    else if (/^(merge|pull)\b[^(]*$/.test(action) && !work.has(to)) work.set(to, held);
  }
  return work;
}

async function shelvedPaths(
  root: string,
  own: string[],
  branches: string[],
  work: ReturnType<typeof workByTip>,
): Promise<Map<string, string>> {
  const shelved = new Map<string, string>();
  const tips = branches.filter((tip) => work.get(tip)?.length).reverse();
  if (tips.length === 0) return shelved;
  const ours = await gitLines(root, ["rev-list", "--max-count=1000", "HEAD"]);
  for (const tip of tips) {
    const commits = work.get(tip)?.filter((commit) => !ours.includes(commit)) ?? [];
    for (const path of await pathsOf(root, commits)) shelved.set(path, tip);
  }
  for (const path of await pathsOf(
    root,
    own.filter((commit) => ours.includes(commit)),
  ))
    shelved.delete(path);
  return shelved;
}

async function otherBranches(root: string): Promise<string[]> {
  const flags = ["--no-merged=HEAD", "--sort=-committerdate", "--count=5", "--format=%(objectname)"];
  return [...new Set(await gitLines(root, ["for-each-ref", ...flags, "refs/heads", "refs/remotes"]))];
}

async function movesOf(checkout: Checkout, baseline: Baseline, head: string | undefined): Promise<Move[]> {
  // Leaving for a branch without commits is logged as a move to no commit.
  const moves = movesSince(checkout, baseline.reflog).filter(({ to }) => /[^0]/.test(to));
  if (head === undefined || (moves.at(-1)?.to ?? baseline.head) === head) return moves;

  // Without a reflog file, the agent's commits are the new ones that no remote has or that were made under our name.
  const since = `--max-age=${Math.floor(baseline.at / 1000)}`;
  const list = (...more: string[]) =>
    gitLines(checkout.root, [
      "rev-list",
      "--reverse",
      since,
      head,
      ...(baseline.head ? [`^${baseline.head}`] : []),
      ...more,
    ]);
  const identity = await madeByUs(checkout.root);
  const [fresh, unpushed, named] = await Promise.all([
    list(),
    list("--not", "--remotes"),
    identity ? list(...identity) : [],
  ]);
  const isOwn = new Set([...unpushed, ...named]);
  const commits = fresh.filter((commit) => isOwn.has(commit));
  const landing = commits[0] ? await commitOf(checkout.root, `${commits[0]}^`) : head;
  return [
    ...(landing ? [{ from: baseline.head, to: landing, action: "checkout" }] : []),
    ...commits.map((to, index) => ({ from: commits[index - 1], to, action: "commit" })),
  ];
}

async function merged(root: string, into: string | undefined, ref: string): Promise<Arrival[]> {
  const to = await commitOf(root, ref);
  return to && into ? [{ from: await mergeBase(root, into, to), to }] : [];
}

/** A stash's first parent is where it was made, and its third holds the untracked files. */
async function inStash(root: string, stash: string): Promise<Arrival[]> {
  const [line = ""] = await gitLines(root, ["rev-list", "--ignore-missing", "--parents", "--max-count=1", stash]);
  const [to, from, , untracked] = line.split(" ");
  return [...(to ? [{ from, to }] : []), ...(untracked ? [{ to: untracked }] : [])];
}

async function pathsOf(root: string, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const flags = ["--stdin", "--root", "-r", "-c", "-z", "--name-only", "--no-commit-id", "--no-renames"];
  return gitFields(root, ["diff-tree", ...flags], { input: `${commits.join("\n")}\n` });
}
