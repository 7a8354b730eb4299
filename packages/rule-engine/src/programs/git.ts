import { recordPatch } from "../effects/patch.ts";
import { DEEP, SOME, UNKNOWN } from "../effects/placeholders.ts";
import { moveAll } from "./copiers.ts";
import * as discards from "./git-discards.ts";
import { pathspecs, shown, topLevel, VERBATIM } from "./git-paths.ts";
import type { Process } from "./process.ts";
import type { Act, Program, Programs } from "./program.ts";

const HISTORY = "p|u|patch s|no-patch S= G= L= n|max-count= U|unified? grep= author= since= until= format? pretty?";
const SUMMARIES = ["--stat", "--numstat", "--shortstat", "--name-status", "--quiet", "--check", "-s"];

/** A subcommand. It never prints its input, which is a message or a patch. */
const sub = (options: string, act?: Act): Program => ({
  options: `h|help ${options}`.trim(),
  act: (proc) => (proc.args.has("--help") ? undefined : act?.(proc)) ?? `${UNKNOWN}\n`,
});

const SUBCOMMANDS: Programs = {
  reset: sub("hard soft mixed merge keep q|quiet p|patch", discards.reset),
  clean: sub("f|force n|dry-run i|interactive e|exclude= d x X q|quiet", discards.clean),
  checkout: sub(
    "f|force b= B= orphan= t|track d|detach p|patch m|merge q|quiet ours theirs conflict= pathspec-from-file=",
    discards.checkout,
  ),
  switch: sub("f|force|discard-changes c|create= C|force-create= orphan= t|track d|detach m|merge conflict=", (proc) =>
    discards.switchBranch(proc),
  ),
  restore: sub("s|source= S|staged W|worktree p|patch ours theirs conflict= pathspec-from-file=", discards.restore),
  push: sub(
    "f|force force-with-lease? force-if-includes n|dry-run d|delete u|set-upstream o|push-option= repo= mirror prune all tags no-verify",
    ({ args }) => {
      for (const forced of args.rest.filter((refspec) => refspec.startsWith("+"))) {
        args.imply("--force");
        args.operands.push(forced.slice(1));
      }
      if (args.rest.some((refspec) => /^\+?:./.test(refspec))) args.imply("--delete");
      return undefined;
    },
  ),
  branch: sub(
    "d|delete D f|force m|move M c|copy C r|remotes a|all l|list u|set-upstream-to= format= sort= points-at=",
    discards.branch,
  ),
  commit: sub(
    "m|message= F|file= C|reuse-message= c|reedit-message= t|template= author= date= fixup= squash= trailer= n|no-verify a|all amend dry-run S|gpg-sign? u|untracked-files? s|signoff",
  ),
  stash: sub("m|message= u|include-untracked a|all k|keep-index q|quiet", discards.stash),
  tag: sub("m|message= F|file= d|delete f|force a|annotate l|list"),
  pull: sub("r|rebase? X|strategy-option= strategy= no-verify"),
  "merge cherry-pick revert notes": sub("m|message= F|file= X|strategy-option= strategy= abort no-verify"),
  "add stage": sub("f|force n|dry-run A|all u|update p|patch"),
  "fetch prune reflog gc": sub("f|force n|dry-run"),
  worktree: {
    ...sub("f|force n|dry-run b= B="),
    subcommands: { remove: sub("f|force", discards.removeCheckouts) },
  },
  "update-ref": sub("d m=", discards.updateRef),
  "checkout-index": sub("f|force a|all prefix=", discards.checkoutIndex),
  "read-tree": sub("u reset n|dry-run", discards.readTree),
  rm: sub("f|force r n|dry-run cached", discards.remove),
  mv: sub("f|force n|dry-run", (proc) => (proc.args.has("-n") ? undefined : moveAll(proc, !proc.args.has("-f")))),
  apply: sub("R|reverse check stat cached p=", (proc) =>
    proc.args.has("--check", "--stat", "--cached") || (proc.args.has("-R") && discards.reverseDiff(proc))
      ? undefined
      : recordPatch(proc.takeScript(proc.args.rest[0]), proc, proc.recorder),
  ),
  rebase: sub("x|exec= onto= X|strategy-option= i|interactive no-verify", (proc) =>
    proc.script(proc.args.all("-x").join("\n")),
  ),
  submodule: {
    options: "f|force",
    subcommands: {
      foreach: { own: 0, act: inSubmodules },
      update: sub("f|force", discards.updateSubmodules),
      deinit: sub("f|force all", discards.removeCheckouts),
    },
  },
  bisect: { subcommands: { run: { own: 0, act: (proc) => proc.run(proc.args.rest) } } },
  "show diff": sub(HISTORY, (proc) =>
    proc.args.has("--name-only") ? `./${SOME}\n` : shown(proc, !proc.args.has(...SUMMARIES) || proc.args.has("-p")),
  ),
  "log whatchanged": sub(HISTORY, (proc) => shown(proc, proc.args.has("-p", "-L", "-U"))),
  "blame annotate": sub("L=", (proc) => shown(proc, true)),
  "cat-file": sub("p e s t", (proc) => shown(proc, !proc.args.has("-e", "-s", "-t"))),
  grep: sub(
    "h e= f= A|after-context= B|before-context= C|context= m|max-count= max-depth= threads= l|name-only|files-with-matches L c|count q|quiet",
    (proc) => {
      const paths = proc.args.rest.slice(proc.args.has("-e", "-f") ? 0 : 1);
      return proc.args.has("-l", "-L", "-c", "-q") || paths.length === 0
        ? undefined
        : proc.read(pathspecs(proc, paths), VERBATIM);
    },
  ),
  status: sub("s|short porcelain?", ({ args }) => (args.has("-s", "--porcelain") ? `./${SOME}\n` : undefined)),
  "ls-files": sub("x|exclude=", (proc) => {
    const paths = pathspecs(proc, proc.args.rest.length > 0 ? proc.args.rest : ["."]);
    return paths.map((path) => `${path === "." ? `./${SOME}` : path}\n`).join("");
  }),
  "rev-parse": sub("", (proc) => {
    if (proc.args.has("--show-toplevel")) return `${topLevel(proc)}\n`;
    return proc.args.has("--git-dir", "--absolute-git-dir", "--git-common-dir")
      ? `${topLevel(proc)}/.git\n`
      : undefined;
  }),
  config: sub("f|file=", ({ args: { rest }, shell }) => {
    const at = rest.findIndex((word) => word.startsWith("alias."));
    if (at >= 0) shell.set(rest[at] ?? "", rest[at + 1]);
    return undefined;
  }),
  "*": sub("", alias),
};

export const GIT: Programs = {
  "git hub": {
    options: "C|chdir|work-tree= c|config= git-dir= namespace= config-env= h|help P|no-pager",
    style: "gnu",
    separate: true,
    subcommands: SUBCOMMANDS,
  },
};

function inSubmodules(proc: Process): string {
  proc.enter(`./${DEEP}/${UNKNOWN}`);
  return proc.args.rest.length === 1 ? proc.script(proc.args.rest.join(" ")) : proc.run(proc.args.rest);
}

/** Follows an alias that the same command defined. */
function alias(proc: Process): string | undefined {
  const { args, argv, shell } = proc;
  const [name = ""] = args.operands;
  const key = `alias.${name}`;
  const value =
    args
      .all("--config")
      .findLast((setting) => setting.startsWith(`${key}=`))
      ?.slice(key.length + 1) ?? shell.get(key);
  if (!value || value.split(" ")[0] === name) return undefined;
  return proc.script(`${value.startsWith("!") ? value.slice(1) : `git ${value}`} "$@"`, {
    args: argv.slice(argv.indexOf(name) + 1),
  });
}
