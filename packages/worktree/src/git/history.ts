import { join } from "node:path";
import { statOf } from "../paths.ts";
import { type Checkout, worktreesOf } from "./checkout.ts";
import { otherBranches, workOnOtherBranches } from "./other-branches.ts";
import type { Move, Moves } from "./reflog.ts";
import { commitOf, gitLines, mergeBase } from "./run.ts";
import { namesBetween, namesIn } from "./tree.ts";

/** A checkout's refs at a moment, and HEAD's moves since. */
export interface Past extends Moves {
  at: number;
  stashes: string[];
}

export interface Present {
  head?: string;
  stashes: string[];
  uncommitted: string[];
}

/** Two commits, whose difference may have entered the working tree. */
interface Incoming {
  from?: string;
  to: string;
}

export interface History {
  /** The commits that were written in that time, here or in a worktree that was merged and removed. */
  written: string[];
  /** The files that they change. */
  committed: string[];
  /** What checkouts, pulls, merges, rebases and stashes may have brought in, in order. */
  incoming: Incoming[];
  /** What `git merge --squash` seems to have brought in. */
  squashes: Incoming[];
  /** The tips of the newest branches that HEAD does not contain. */
  branches: string[];
  /** The files that were committed only to such a branch, each with its tip. */
  elsewhere: Map<string, string>;
}

const WRITES_A_COMMIT = /^(commit|am|revert)\b|\(continue\)$/;

/** Tells the commits that were written in a checkout from those that git brought into it. */
export async function historyBetween(checkout: Checkout, past: Past, present: Present): Promise<History> {
  const { root } = checkout;
  const { head } = present;
  const moves = await completed(root, past, head);
  const { written, incoming } = await sortMoves(root, moves);
  written.push(...(await fromRemovedWorktrees(checkout, past, moves, written)));

  // A popped stash has left the list. One that was only applied is most likely among the newest.
  const stashes = past.stashes.filter((stash, at, all) => !present.stashes.includes(stash) || at >= all.length - 2);
  const [merging, picking, stashed, committed, branches] = await Promise.all([
    merged(root, head, "MERGE_HEAD"),
    commitOf(root, "CHERRY_PICK_HEAD"),
    Promise.all(stashes.slice(-10).map((stash) => inStash(root, stash))),
    namesIn(root, written),
    head ? otherBranches(root) : [],
  ]);
  if (picking) incoming.push({ from: await commitOf(root, `${picking}^`), to: picking });
  const older = branches.filter((tip) => !written.includes(tip));
  return {
    written,
    committed,
    branches,
    squashes: await squashesOf(checkout, past.at, older, new Set([...present.uncommitted, ...committed])),
    elsewhere: await workOnOtherBranches(root, moves, written, branches),
    incoming: [...incoming, ...merging, ...stashed.flat()].filter(({ from, to }) => from !== to),
  };
}

async function sortMoves(root: string, moves: Move[]): Promise<Pick<History, "written" | "incoming">> {
  const written: string[] = [];
  const incoming: Incoming[] = [];
  let rebase = { onto: "", resolved: false };
  for (const { from, to, action } of moves) {
    const last = incoming.at(-1);
    if (action.endsWith("(start)")) rebase = { onto: to, resolved: false };
    if (action === "commit (merge)") incoming.push(...(await merged(root, from, `${to}^2`)));
    // Once a conflict has been resolved here, only the new base of that rebase came from elsewhere.
    if (action.endsWith("(continue)") && rebase.onto && !rebase.resolved) {
      incoming.push(...(await merged(root, incoming.pop()?.from, rebase.onto)));
      rebase.resolved = true;
    }
    if (WRITES_A_COMMIT.test(action)) written.push(to);
    else if (rebase.resolved && /\((pick|finish)\)$/.test(action)) continue;
    // Only the net effect counts: a rebase takes the local commits away and brings them back.
    else if (last && last.to === from) last.to = to;
    else incoming.push({ from, to });
  }
  return { written, incoming };
}

/** Merged commits that are new, and that no remote or worktree has. The reflog that listed them went with theirs. */
async function fromRemovedWorktrees(checkout: Checkout, past: Past, moves: Move[], known: string[]): Promise<string[]> {
  const merges = moves.filter(({ action }) => /^merge\b|^commit \(merge\)/.test(action)).map(({ to }) => to);
  if (merges.length === 0 || !past.head) return [];
  const others = [checkout.main, ...worktreesOf(checkout)].filter((root) => root !== checkout.root);
  const heads = await Promise.all(others.map((root) => commitOf(root, "HEAD").catch(() => undefined)));
  const excluded = ["--not", "--remotes", past.head, ...heads.flatMap((head) => head ?? [])];
  const [since, byUser] = [Math.floor(past.at / 1000), await committedByUser(checkout.root)];
  if (!byUser) return [];
  const flags = ["--reverse", "--no-merges", "--format=%at %H", `--max-age=${since}`, ...byUser];
  return (await gitLines(checkout.root, ["rev-list", ...flags, ...merges, ...excluded]))
    .map((line) => line.split(" "))
    .flatMap(([date, commit = ""]) => (Number(date) > since && !known.includes(commit) ? commit : []));
}

/** The flags that keep only commits made under the user's address. */
async function committedByUser(root: string): Promise<string[] | undefined> {
  const [identity = ""] = await gitLines(root, ["var", "GIT_COMMITTER_IDENT"]).catch(() => []);
  const address = /<.+>/.exec(identity)?.[0];
  return address ? ["--fixed-strings", `--committer=${address}`] : undefined;
}

/** A squash is not logged. Its signs are that a merge was begun and that every file of an older branch has changed. */
async function squashesOf({ root, gitDir }: Checkout, at: number, tips: string[], changed: Set<string>) {
  // A merge writes ORIG_HEAD, which is a file only where the refs are not in a reftable.
  const wasBegun = ["ORIG_HEAD", "reftable"].some((name) => (statOf(join(gitDir, name))?.mtimeMs ?? 0) >= at);
  if (!wasBegun || tips.length === 0) return [];
  const squashes: Incoming[] = [];
  for (const to of await gitLines(root, ["rev-list", "--no-walk", `--min-age=${Math.floor(at / 1000)}`, ...tips])) {
    const from = await mergeBase(root, "HEAD", to);
    if (from && (await namesBetween(root, from, to)).every((name) => changed.has(name))) squashes.push({ from, to });
  }
  return squashes;
}

/** Where the reflog is turned off, the local commits are the new ones that no remote has or that bear the user's address. */
async function completed(root: string, past: Past, head: string | undefined): Promise<Move[]> {
  if (head === undefined || (past.moves.at(-1)?.to ?? past.head) === head) return past.moves;
  const range = [`--max-age=${Math.floor(past.at / 1000)}`, head, ...(past.head ? [`^${past.head}`] : [])];
  const list = (...more: string[]) => gitLines(root, ["rev-list", "--reverse", ...range, ...more]);
  const byUser = await committedByUser(root);
  const [fresh, unpushed, named] = await Promise.all([
    list(),
    list("--not", "--remotes"),
    byUser ? list(...byUser) : [],
  ]);
  const isLocal = new Set([...unpushed, ...named]);
  const commits = fresh.filter((commit) => isLocal.has(commit));
  const landing = commits[0] ? await commitOf(root, `${commits[0]}^`) : head;
  return [
    ...(landing ? [{ from: past.head, to: landing, action: "checkout" }] : []),
    ...commits.map((to, index) => ({ from: commits[index - 1], to, action: "commit" })),
  ];
}

async function merged(root: string, into: string | undefined, ref: string): Promise<Incoming[]> {
  const to = await commitOf(root, ref);
  return to && into ? [{ from: await mergeBase(root, into, to), to }] : [];
}

/** A stash's first parent is where it was made, and its third has the untracked files. */
async function inStash(root: string, stash: string): Promise<Incoming[]> {
  const [line = ""] = await gitLines(root, ["rev-list", "--ignore-missing", "--parents", "--max-count=1", stash]);
  const [to, from, , untracked] = line.split(" ");
  return [...(to ? [{ from, to }] : []), ...(untracked ? [{ to: untracked }] : [])];
}
