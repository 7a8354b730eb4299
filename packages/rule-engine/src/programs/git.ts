import { DEEP, UNKNOWN } from "../effects/marks.ts";
import type { Call } from "../shell/call.ts";
import { move, patchedFiles } from "./file-tools.ts";
import { checkout, overwrite, pathspecs, shown, topLevel, VERBATIM } from "./git-paths.ts";
import type { Act, Program, Programs } from "./program.ts";

const HISTORY = "p|u|patch s|no-patch S= G= L= n|max-count= U|unified? grep= author= since= until= format? pretty?";
const SUMMARIES = ["--stat", "--numstat", "--shortstat", "--name-status", "--quiet", "--check", "-s"];

/** A subcommand. It never prints its input, which is a message or a patch. */
const sub = (options: string, act?: Act): Program => ({
  options: `h|help ${options}`.trim(),
  act: (call) => act?.(call) ?? `${UNKNOWN}\n`,
});

const SUBCOMMANDS: Programs = {
  reset: sub("hard soft mixed merge keep q|quiet p|patch"),
  clean: sub("f|force n|dry-run i|interactive e|exclude= d x X q|quiet", ({ args }) => {
    if (args.all("--config").some((setting) => /^clean\.requireforce=(?:false|no|off|0)$/i.test(setting)))
      args.imply("-f");
    return undefined;
  }),
  checkout: sub(
    "f|force b= B= orphan= t|track? d|detach p|patch m|merge q|quiet ours theirs conflict= pathspec-from-file=",
    checkout,
  ),
  switch: sub("f|force|discard-changes c|create= C|force-create= orphan= t|track? d|detach m|merge"),
  restore: sub("s|source= S|staged W|worktree p|patch ours theirs pathspec-from-file=", (call) => {
    if (!call.args.has("--staged")) call.args.imply("--worktree");
    return call.args.has("--worktree") ? overwrite(call, call.args.rest) : undefined;
  }),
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
    ({ args }) => {
      for (const [both, plain] of [
        ["-D", "-d"],
        ["-M", "-m"],
        ["-C", "-c"],
      ] as const) {
        if (args.has(both) || (args.has(plain) && args.has("-f"))) args.imply(both, plain, "-f");
      }
      return undefined;
    },
  ),
  commit: sub(
    "m|message= F|file= C|reuse-message= c|reedit-message= t|template= author= date= fixup= squash= trailer= n|no-verify a|all amend dry-run S|gpg-sign? u|untracked-files? s|signoff",
  ),
  stash: sub("m|message= u|include-untracked a|all k|keep-index q|quiet"),
  tag: sub("m|message= F|file= d|delete f|force a|annotate l|list"),
  "merge pull cherry-pick revert notes": sub("m|message= F|file= X|strategy-option= strategy= abort no-verify"),
  "add stage": sub("f|force n|dry-run A|all u|update p|patch"),
  "worktree fetch prune reflog gc": sub("f|force n|dry-run b= B="),
  "update-ref": sub("d m="),
  "checkout-index read-tree": sub("f|force a|all u reset n|dry-run"),
  rm: sub("f|force r n|dry-run cached", (call) =>
    call.args.has("--cached", "-n")
      ? undefined
      : call.delete(pathspecs(call, call.args.rest), { recursive: call.args.has("-r") }),
  ),
  mv: sub("f|force n|dry-run", (call) => (call.args.has("-n") ? undefined : move(call))),
  apply: sub("R|reverse check stat cached p=", (call) =>
    call.args.has("--check", "--stat", "--cached")
      ? undefined
      : call.write(patchedFiles(call.takeScript(call.args.rest[0]))),
  ),
  rebase: sub("x|exec= onto= X|strategy-option= i|interactive no-verify", (call) =>
    call.script(call.args.all("-x").join("\n")),
  ),
  submodule: {
    options: "f|force",
    subcommands: { foreach: { own: 0, act: inSubmodules } },
  },
  bisect: { subcommands: { run: { own: 0, act: (call) => call.run(call.args.rest) } } },
  "show diff": sub(HISTORY, (call) =>
    call.args.has("--name-only") ? `./${UNKNOWN}\n` : shown(call, !call.args.has(...SUMMARIES) || call.args.has("-p")),
  ),
  "log whatchanged": sub(HISTORY, (call) => shown(call, call.args.has("-p", "-L", "-U"))),
  "blame annotate": sub("L=", (call) => shown(call, true)),
  "cat-file": sub("p e s t", (call) => shown(call, !call.args.has("-e", "-s", "-t"))),
  grep: sub("e= f= A= B= C= l|name-only|files-with-matches L c|count q|quiet", (call) => {
    const paths = call.args.rest.slice(call.args.has("-e", "-f") ? 0 : 1);
    return call.args.has("-l", "-L", "-c", "-q") || paths.length === 0
      ? undefined
      : call.read(pathspecs(call, paths), VERBATIM);
  }),
  "ls-files": sub("x|exclude=", (call) => {
    const paths = pathspecs(call, call.args.rest.length > 0 ? call.args.rest : ["."]);
    return paths.map((path) => `${path === "." ? `./${UNKNOWN}` : path}\n`).join("");
  }),
  "rev-parse": sub("", (call) => {
    if (call.args.has("--show-toplevel")) return `${topLevel(call)}\n`;
    return call.args.has("--git-dir", "--absolute-git-dir", "--git-common-dir")
      ? `${topLevel(call)}/.git\n`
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
    options: "C|chdir= c|config= git-dir= work-tree= namespace= config-env= h|help P|no-pager",
    style: "gnu",
    separate: true,
    subcommands: SUBCOMMANDS,
  },
};

function inSubmodules(call: Call): string {
  call.enter(`./${DEEP}/${UNKNOWN}`);
  return call.args.rest.length === 1 ? call.script(call.args.rest.join(" ")) : call.run(call.args.rest);
}

/** Follows an alias that the same command defined. */
function alias(call: Call): string | undefined {
  const { args, argv, shell } = call;
  const [name = ""] = args.operands;
  const key = `alias.${name}`;
  const value =
    args
      .all("--config")
      .findLast((setting) => setting.startsWith(`${key}=`))
      ?.slice(key.length + 1) ?? shell.get(key);
  if (!value || value.split(" ")[0] === name) return undefined;
  return call.script(
    `${value.startsWith("!") ? value.slice(1) : `git ${value}`} "$@"`,
    argv.slice(argv.indexOf(name) + 1),
  );
}
