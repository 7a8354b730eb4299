import type { Move } from "./reflog.ts";
import { gitLines } from "./run.ts";
import { namesIn } from "./tree.ts";

/** The tips of the five newest branches that HEAD does not contain. */
export async function otherBranches(root: string): Promise<string[]> {
  const flags = ["--no-merged=HEAD", "--sort=-committerdate", "--count=5", "--format=%(objectname)"];
  return [...new Set(await gitLines(root, ["for-each-ref", ...flags, "refs/heads", "refs/remotes"]))];
}

/** The files that the `written` commits change only on one of these branches, each with that branch's tip. */
export async function workOnOtherBranches(
  root: string,
  moves: Move[],
  written: string[],
  branches: string[],
): Promise<Map<string, string>> {
  const tipsByName = new Map<string, string>();
  const work = workByTip(moves, written);
  const tips = branches.filter((tip) => work.get(tip)?.length).reverse();
  if (tips.length === 0) return tipsByName;
  const checkedOut = new Set(await gitLines(root, ["rev-list", "--max-count=1000", "HEAD"]));
  for (const tip of tips) {
    const commits = work.get(tip)?.filter((commit) => !checkedOut.has(commit)) ?? [];
    for (const name of await namesIn(root, commits)) tipsByName.set(name, tip);
  }
  const here = written.filter((commit) => checkedOut.has(commit));
  for (const name of await namesIn(root, here)) tipsByName.delete(name);
  return tipsByName;
}

/** For each commit that HEAD was on, the written commits whose work it contains, also after a merge or rebase. */
function workByTip(moves: Move[], written: string[]): Map<string | undefined, string[]> {
  const work = new Map<string | undefined, string[]>();
  let rebased: string[] = [];
  for (const { from, to, action } of moves) {
    const contained = work.get(from) ?? [];
    if (action.endsWith("(start)")) rebased = contained;
    else if (action.endsWith("(finish)")) work.set(to, [...rebased, ...contained]);
    else if (work.has(to)) continue;
    else if (written.includes(to)) work.set(to, [...contained, to]);
    else if (/^(merge|pull)\b[^(]*$/.test(action)) work.set(to, contained);
  }
  return work;
}
