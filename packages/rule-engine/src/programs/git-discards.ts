import type { GitDiscard } from "../effects/effect.ts";
import { locate } from "../effects/locate.ts";
import { display, isLiteral, SOME } from "../effects/placeholders.ts";
import { normalize } from "../paths/path.ts";
import { isPathspec, pathspecs, topLevel } from "./git-paths.ts";
import type { Process } from "./process.ts";

const UNCOMMITTED = ["unstaged", "staged"] as const;
const EVERYWHERE = [":/"];

function discard({ effect }: Process, discarded: GitDiscard): undefined {
  effect.discards = { ...effect.discards, ...discarded };
}

/** Replaces files with their version in `source`, or in the index. */
function overwrite(
  proc: Process,
  words: readonly string[],
  content: GitDiscard["content"],
  source?: string,
): undefined {
  discard(proc, { content, pathspecs: words.map(display), ...(source && { source: display(source) }) });
  proc.write(pathspecs(proc, words), { recursive: true, verbatim: true, change: "discard" });
}

function moveBranch(proc: Process, name: string | undefined, to = "HEAD"): undefined {
  if (name) discard(proc, { refs: [{ name: `refs/heads/${display(name)}`, to: display(to) }] });
}

export function reset(proc: Process): undefined {
  const [revision] = proc.args.rest;
  if (proc.args.has("--hard")) overwrite(proc, EVERYWHERE, UNCOMMITTED, revision ?? "HEAD");
  if (revision && proc.args.has("--hard", "--keep", "--merge"))
    discard(proc, { refs: [{ name: "HEAD", to: display(revision) }] });
}

export function clean(proc: Process): undefined {
  const { args } = proc;
  if (args.all("--config").some((setting) => /^clean\.requireforce=(?:false|no|off|0)$/i.test(setting)))
    args.imply("-f");
  if (!args.has("-f") || args.has("-n")) return;
  const words = args.rest.length > 0 ? args.rest : ["."];
  const content = args.has("-X")
    ? ["ignored" as const]
    : ["untracked" as const, ...(args.has("-x") ? ["ignored" as const] : [])];
  discard(proc, { content, pathspecs: words.map(display) });
  // Of a folder, only the files that git does not track go.
  const isFolder = (path: string) => path === "." || (isLiteral(path) && proc.stat(path)?.kind === "dir");
  const paths = pathspecs(proc, words).map((path) => (isFolder(path) ? `${path}/${SOME}` : path));
  proc.delete(paths, { recursive: true, verbatim: true, change: "discard" });
}

/** Leaves the flag `--` on exactly those checkouts that overwrite named files. */
export function checkout(proc: Process): undefined {
  const { args } = proc;
  const [first = "", ...others] = args.rest;
  let paths = args.afterDashes;
  if (!args.has("--", "-b", "-B", "--orphan", "--track", "--detach")) {
    // An unknown first word may be flags, and the second the branch.
    const afterRevision = isLiteral(first) ? others : others.filter((word) => isPathspec(proc, word));
    paths = args.has("--ours", "--theirs") || isPathspec(proc, first) ? args.rest : afterRevision;
  }
  if (args.has("--pathspec-from-file")) paths = [`./${SOME}`];
  if (paths.length === 0) {
    args.flags.delete("--");
    return switchBranch(proc, args.last("-B"));
  }
  args.imply("--");
  const source = paths.includes(first) && paths.length === args.rest.length ? undefined : first;
  overwrite(proc, paths, source ? UNCOMMITTED : ["unstaged"], source);
}

export function switchBranch(proc: Process, resetBranch = proc.args.last("-C")): undefined {
  const [target] = proc.args.rest;
  moveBranch(proc, resetBranch, target);
  if (proc.args.has("-f")) overwrite(proc, EVERYWHERE, UNCOMMITTED, target === "-" ? "@{-1}" : (target ?? "HEAD"));
}

export function restore(proc: Process): undefined {
  const { args } = proc;
  const isStaged = args.has("--staged");
  if (!isStaged) args.imply("--worktree");
  if (!args.has("--worktree")) return;
  const paths = args.has("--pathspec-from-file") ? [`./${SOME}`] : args.rest;
  overwrite(proc, paths, isStaged ? UNCOMMITTED : ["unstaged"], args.last("-s") ?? (isStaged ? "HEAD" : undefined));
}

export function checkoutIndex(proc: Process): undefined {
  const { args } = proc;
  if (args.has("-f") && !args.has("--prefix")) overwrite(proc, args.has("-a") ? ["."] : args.rest, ["unstaged"]);
}

export function readTree(proc: Process): undefined {
  const { args } = proc;
  if (args.has("--reset") && args.has("-u") && !args.has("-n")) overwrite(proc, EVERYWHERE, UNCOMMITTED, args.rest[0]);
}

/** `git diff | git apply -R` is `git restore` by another spelling. Says whether this was that. */
export function reverseDiff(proc: Process): boolean {
  const diff = proc.recorder.effects.findLast((effect) => effect.kind === "run" && effect !== proc.effect);
  if (diff?.kind !== "run" || diff.operands[0] !== "diff" || proc.stdin === undefined) return false;
  const paths = diff.operands.slice(1).filter((word) => isPathspec(proc, word));
  overwrite(proc, paths.length > 0 ? paths : EVERYWHERE, ["unstaged"]);
  return true;
}

export function remove(proc: Process): undefined {
  const { args } = proc;
  if (args.has("--cached", "-n")) return;
  // Without force, git refuses to remove a file that has changes.
  discard(proc, { content: args.has("-f") ? UNCOMMITTED : [], pathspecs: args.rest.map(display) });
  proc.delete(pathspecs(proc, args.rest), { recursive: args.has("-r"), change: "discard" });
}

export function branch(proc: Process): undefined {
  const { args } = proc;
  for (const [both, plain] of [
    ["-D", "-d"],
    ["-M", "-m"],
    ["-C", "-c"],
  ] as const) {
    if (args.has(both) || (args.has(plain) && args.has("-f"))) args.imply(both, plain, "-f");
  }
  if (args.has("-D")) {
    const folder = args.has("-r") ? "remotes" : "heads";
    discard(proc, { refs: args.rest.map((name) => ({ name: `refs/${folder}/${display(name)}` })) });
  } else if (args.has("-M", "-C")) moveBranch(proc, args.rest.at(-1), args.rest.at(-2));
  else if (args.has("-f")) moveBranch(proc, args.rest[0], args.rest[1]);
}

export function updateRef(proc: Process): undefined {
  const [name, to] = proc.args.rest.map(display);
  if (name) discard(proc, { refs: [{ name, ...(to && !proc.args.has("-d") && { to }) }] });
}

export function stash(proc: Process): undefined {
  const [action, entry = "0"] = proc.args.rest.map(display);
  if (action === "clear") discard(proc, { stash: "all" });
  if (action === "drop") discard(proc, { stash: /^\d+$/.test(entry) ? `stash@{${entry}}` : entry });
}

/** Without force, git removes only a checkout that is clean, but it takes the ignored files along. */
export function removeCheckouts(proc: Process): undefined {
  const { args } = proc;
  const words = args.has("--all") ? [`${topLevel(proc)}/${SOME}`] : args.rest;
  discard(proc, {
    content: args.has("-f") ? [...UNCOMMITTED, "untracked", "ignored"] : ["ignored"],
    checkouts: words.map((word) => display(normalize(locate(word, proc)))),
  });
  if (!args.has("-f")) return;
  proc.delete(
    words.map((word) => `${word}/${SOME}`),
    { recursive: true, change: "discard" },
  );
}

export function updateSubmodules(proc: Process): undefined {
  if (proc.args.has("-f")) overwrite(proc, proc.args.rest.length > 0 ? proc.args.rest : EVERYWHERE, UNCOMMITTED);
}
