import { UNKNOWN } from "../effects/placeholders.ts";
import { shellOptions } from "./builtins.ts";
import type { Process } from "./process.ts";
import type { Act, Program, Programs } from "./program.ts";

/** The words of the inner command, after the wrapper's own operands. */
function inner({ args }: Process): string[] {
  const words = args.rest.slice(args.program.own);
  return words[0] === "--" || words[0] === "-" ? words.slice(1) : words;
}

/** Runs the inner command. An option that the entry does not list may take a value, so it may also start later. */
function runInner(proc: Process, words = inner(proc)): string {
  const { argv, args, recorder } = proc;
  const [first = ""] = words;
  const isDoubtful = /^--[^=]+$/.test(argv[argv.length - args.rest.length - 1] ?? "") && args.doubtful.length > 0;
  if (!isDoubtful || proc.isFamiliar(first) || first.includes("=")) return proc.run(words);
  // Only more options and their values may lie in between.
  const later = words.findIndex((word, at) => at > 0 && proc.isFamiliar(word));
  const isCommand = words.slice(1, later).every((word, at) => word.startsWith("-") || words[at]?.startsWith("-"));
  return (later > 0 && isCommand ? recorder.flow.aside(() => proc.run(words.slice(later))) : "") + proc.run(words);
}

/** The words that follow one of `markers`. */
function after({ argv }: Process, markers: readonly string[]): string[] {
  const at = argv.findIndex((word) => markers.includes(word));
  return at < 0 ? [] : argv.slice(at + 1);
}

/** Runs its words as a command, or its `--command` through a shell. */
const runs: Act = (proc) => {
  const script = proc.args.last("--command");
  return script === undefined ? runInner(proc) : proc.script(script);
};

/** A program that runs the command which follows its options and `own` operands. */
export const wrapper = (options = "", own = 0): Program => ({ options, own, forwardsStatus: true, act: runs });

/** The same, in a container. */
export const remoteWrapper = (options: string): Program => ({
  options,
  own: 1,
  forwardsStatus: true,
  act(proc) {
    proc.leave("container");
    const run = () => runInner(proc);
    return proc.args.has("-d", "--detach") ? proc.recorder.flow.aside(run) : run();
  },
});

/** Runs a package's program, which may be named with a version. */
export const packageRunner = (options: string): Program => ({
  options,
  own: 0,
  forwardsStatus: true,
  act(proc) {
    const [name, ...words] = inner(proc);
    if (proc.args.has("--shell-mode")) return proc.script(inner(proc).join(" "));
    return name === undefined ? runs(proc) : runInner(proc, [name.replace(/(?<=.)@.*/s, ""), ...words]);
  },
});

/** Well-known programs that package managers run by their bare name. Any other name may be a script's. */
const PACKAGE_PROGRAMS =
  "rimraf del-cli shx cross-env dotenv node tsx tsc jest vitest playwright eslint prettier biome vite next turbo nx prisma drizzle-kit knex sequelize sequelize-cli typeorm mikro-orm firebase sst supabase wrangler vercel cdk serverless lerna changeset vsce".split(
    " ",
  );

/** Follows `pnpm rimraf dist`. */
export function runsPackageProgram(proc: Process): string {
  const name = proc.args.rest[proc.args.operands[0] === "workspace" ? 1 : 0] ?? "";
  return PACKAGE_PROGRAMS.includes(name) ? proc.run(proc.argv.slice(proc.argv.indexOf(name))) : `${UNKNOWN}\n`;
}

const viaShell: Act = (proc) => proc.script(inner(proc).join(" "));

/** A program that does something only under these subcommands. */
export const under = (names: string, program: Program): Program => ({ subcommands: { [names]: program } });

/** Programs that run another command. */
export const WRAPPERS: Programs = {
  "sudo doas pkexec run0": {
    options: "u|user= g|group= h|host= p|prompt= C= D|chdir= R= T= U= l|list e|edit s|shell i|login",
    own: 0,
    forwardsStatus: true,
    act(proc) {
      if (proc.args.has("-e")) return proc.write(proc.args.rest, { change: "edit" });
      if (proc.args.has("-s", "-i") && proc.args.rest.length === 0) return proc.run(["sh"]);
      return proc.args.has("-l") ? undefined : runs(proc);
    },
  },
  "env genv": {
    options: "u|unset= C|chdir= S|split-string= P= i|ignore-environment",
    forwardsStatus: true,
    own: 0,
    act(proc) {
      if (proc.args.has("-S")) return proc.script(`${proc.args.last("-S")} "$@"`, { args: proc.args.rest });
      return proc.args.rest.length > 0 ? runs(proc) : proc.run(["printenv"]);
    },
  },
  "setsid systemd-run": { own: 0, act: runs },
  "nohup chronic unbuffer busybox toybox noglob nocorrect winpty shx cross-env proxychains torsocks fakeroot eatmydata valgrind xcrun arch unshare corepack":
    wrapper(),
  exec: wrapper("a="),
  "time gtime": wrapper("f|format= o|output="),
  "nice ionice": wrapper("n|adjustment= c|class="),
  "ssh-agent": wrapper("a= t="),
  stdbuf: wrapper("i|input= o|output= e|error="),
  caffeinate: wrapper("t= w="),
  "strace ltrace": wrapper("e= o= p= s= u="),
  "xvfb-run": wrapper("s|server-args= n= e= f="),
  repeat: { own: 1, act: (proc) => proc.run(inner(proc).filter((word) => word !== "{" && word !== "}")) },
  "timeout gtimeout": wrapper("s|signal= k|kill-after=", 1),
  "taskset chrt gosu su-exec": wrapper("", 1),
  flock: wrapper("w|wait|timeout= E|conflict-exit-code= c|command=", 1),
  script: {
    options: "c|command= t=",
    act: (proc) => (proc.args.has("-c") ? runs(proc) : proc.run(after(proc, proc.args.rest.slice(0, 1)))),
  },
  "pwsh powershell cmd": {
    style: "go",
    forwardsStatus: true,
    act: (proc) => proc.shell.session.windows()?.runWindowsShell(proc),
  },
  wsl: wrapper("d|distribution= u|user= cd|chdir="),
  "at batch": { act: (proc) => proc.script(proc.takeScript(undefined)) },
  "su runuser": {
    options: "c|command= s|shell= u|user=",
    act: (proc) => (proc.args.has("-c") ? runs(proc) : proc.run(proc.args.afterDashes)),
  },
  watch: { options: "n|interval=", own: 0, act: viaShell },
  "entr cross-env-shell": { own: 0, act: viaShell },
  tmux: under("new new-session new-window split-window", { options: "s= n= t= e= c|chdir=", own: 0, act: viaShell }),
  screen: { options: "S= t= c=", own: 0, act: runs },
  "nodemon watchexec": { options: "x|exec|command= e= w|watch=", own: 0, act: runs },
  repo: under("forall", { options: "c|command=", act: runs }),
  lerna: under("exec", wrapper("scope=")),
  nix: { act: (proc) => proc.run(after(proc, ["-c", "--command"])) },
  "concurrently hyperfine": {
    options: "n|names= c|prefix-colors= p|prefix|prepare|setup|cleanup= w|warmup= r|runs=",
    act: (proc) => [...proc.args.all("--prepare"), ...proc.args.rest].map((text) => proc.script(text)).join(""),
  },
  rtk: {
    own: 0,
    forwardsStatus: true,
    subcommands: { "proxy err test summary": wrapper(), read: { act: (proc) => proc.read(proc.args.rest) } },
    act: runs,
  },
  "dotenv env-cmd": { ...wrapper("e= f|file= v= c?"), subcommands: { run: wrapper() } },
  "npx pnpx bunx uvx": packageRunner("p|package= c|call|command= w|workspace= from= with= y|yes"),
  "bundle rbenv pyenv asdf nvm fnm": under("exec", wrapper()),
  "pipenv pipx pdm rye pixi volta": under("run", wrapper()),
  "conda mamba micromamba": under("run", wrapper("n|name= p|prefix= cwd|chdir=")),
  direnv: under("exec", wrapper("", 1)),
  "nix-shell": { options: "run|command=", act: (proc) => proc.script(proc.args.last("--run") ?? "") },
  "sh bash zsh dash ksh ash fish": {
    options: "c|command s n o= O= rcfile= init-file= l|login",
    own: 0,
    forwardsStatus: true,
    act(proc) {
      const { args } = proc;
      const [first, ...words] = args.rest;
      if (first?.startsWith("+")) return proc.run(proc.argv.map((word) => word.replace(/^\+/, "-")));
      if (args.has("-n")) return undefined;
      const options = shellOptions(proc.argv.slice(0, -args.rest.length || undefined));
      if (args.has("-c")) return proc.script(first ?? "", { args: words.slice(1), name: words[0], options });
      return args.has("-s")
        ? proc.script(proc.takeScript(undefined), { args: args.rest, options })
        : proc.script(proc.takeProgram(), { args: words, options });
    },
  },
};
