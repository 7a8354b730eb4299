import { UNKNOWN } from "../effects/marks.ts";
import type { Call } from "../shell/call.ts";
import type { Act, Program, Programs } from "./program.ts";

/** The words of the inner command, after the wrapper's own operands. */
function inner({ args }: Call): string[] {
  const words = args.rest.slice(args.program.own);
  return words[0] === "--" || words[0] === "-" ? words.slice(1) : words;
}

/** The words that follow one of `markers`. */
function after({ argv }: Call, markers: readonly string[]): string[] {
  const at = argv.findIndex((word) => markers.includes(word) || markers.includes(word.toLowerCase()));
  return at < 0 ? [] : argv.slice(at + 1);
}

/** Runs its words as a command, or its `--command` through a shell. */
const runs: Act = (call) => {
  const script = call.args.last("--command");
  return script === undefined ? call.run(inner(call)) : call.script(script);
};

/** A program that runs the command which follows its options and `own` operands. */
export const wrapper = (options = "", own = 0): Program => ({ options, own, act: runs });

/** The same, on another machine or in a container. */
export const remoteWrapper = (options: string): Program => ({
  options,
  own: 1,
  act(call) {
    call.leave();
    return call.run(inner(call));
  },
});

/** Runs a package's program, which may be named with a version. */
export const packageRunner = (options: string): Program => ({
  options,
  own: 0,
  act(call) {
    const [name, ...words] = inner(call);
    if (call.args.has("--shell-mode")) return call.script(inner(call).join(" "));
    return name === undefined ? runs(call) : call.run([name.replace(/(?<=.)@.*/s, ""), ...words]);
  },
});

/** Well-known programs that package managers run by their bare name. Any other name may be a script's. */
const PACKAGE_PROGRAMS =
  "rimraf del-cli shx cross-env dotenv node tsx tsc jest vitest playwright eslint prettier biome vite next turbo nx prisma drizzle-kit knex supabase wrangler vercel cdk serverless lerna changeset vsce".split(
    " ",
  );

/** Follows `pnpm rimraf dist`. */
export function runsPackageProgram(call: Call): string {
  const name = call.args.rest[call.args.operands[0] === "workspace" ? 1 : 0] ?? "";
  return PACKAGE_PROGRAMS.includes(name) ? call.run(call.argv.slice(call.argv.indexOf(name))) : `${UNKNOWN}\n`;
}

const viaShell: Act = (call) => call.script(inner(call).join(" "));

/** A program that does something only under these subcommands. */
export const under = (names: string, program: Program): Program => ({ subcommands: { [names]: program } });

/** Programs that run another command. */
export const WRAPPERS: Programs = {
  "sudo doas pkexec run0": {
    options: "u|user= g|group= h|host= p|prompt= C= D|chdir= R= T= U= l|list e|edit s|shell i|login",
    own: 0,
    act(call) {
      if (call.args.has("-e")) return call.write(call.args.rest);
      if (call.args.has("-s", "-i") && call.args.rest.length === 0) return call.run(["sh"]);
      return call.args.has("-l") ? undefined : runs(call);
    },
  },
  "env genv": {
    options: "u|unset= C|chdir= S|split-string= P= i|ignore-environment",
    own: 0,
    act(call) {
      if (call.args.has("-S")) return call.script(`${call.args.last("-S")} "$@"`, call.args.rest);
      return call.args.rest.length > 0 ? runs(call) : call.run(["printenv"]);
    },
  },
  "nohup setsid chronic unbuffer busybox toybox noglob nocorrect winpty shx cross-env proxychains torsocks fakeroot eatmydata valgrind xcrun arch unshare systemd-run corepack":
    wrapper(),
  exec: wrapper("a="),
  "time gtime": wrapper("f|format= o|output="),
  "nice ionice": wrapper("n|adjustment= c|class="),
  "ssh-agent": wrapper("a= t="),
  stdbuf: wrapper("i= o= e="),
  caffeinate: wrapper("t= w="),
  "strace ltrace": wrapper("e= o= p= s= u="),
  "xvfb-run": wrapper("s|server-args= n= e= f="),
  "timeout gtimeout": wrapper("s|signal= k|kill-after=", 1),
  "taskset chrt gosu su-exec": wrapper("", 1),
  flock: {
    options: "w|timeout= E= c|command=",
    own: 1,
    act: runs,
  },
  script: {
    options: "c|command= t=",
    act: (call) => (call.args.has("-c") ? runs(call) : call.run(after(call, call.args.rest.slice(0, 1)))),
  },
  // Their languages are not Bash, but a plain command reads the same.
  "pwsh powershell cmd": { act: (call) => call.script(after(call, ["-c", "-command", "/c", "//c"]).join(" ")) },
  wsl: wrapper("d|distribution= u|user="),
  "at batch": { act: (call) => call.script(call.takeScript(undefined)) },
  "su runuser": {
    options: "c|command= s|shell= u|user=",
    act: (call) => (call.args.has("-c") ? runs(call) : call.run(call.args.afterDashes)),
  },
  watch: { options: "n|interval=", own: 0, act: viaShell },
  "entr cross-env-shell": { own: 0, act: viaShell },
  tmux: under("new new-session new-window split-window", { options: "s= n= t= e= c|chdir=", own: 0, act: viaShell }),
  screen: wrapper("S= t= c="),
  "nodemon watchexec": { options: "x|exec|command= e= w|watch=", own: 0, act: runs },
  repo: under("forall", { options: "c|command=", act: runs }),
  lerna: under("exec", wrapper("scope=")),
  nix: { act: (call) => call.run(after(call, ["-c", "--command"])) },
  "concurrently hyperfine": {
    options: "n|names= c|prefix-colors= p|prefix|prepare|setup|cleanup= w|warmup= r|runs=",
    act: (call) => [...call.args.all("--prepare"), ...call.args.rest].map((text) => call.script(text)).join(""),
  },
  rtk: {
    own: 0,
    subcommands: { "proxy err test summary": wrapper(), read: { act: (call) => call.read(call.args.rest) } },
    act: runs,
  },
  "dotenv env-cmd": { ...wrapper("e= f|file= v= c?"), subcommands: { run: wrapper() } },
  "npx pnpx bunx uvx": packageRunner("p|package= c|call|command= w|workspace= from= with= y|yes"),
  "bundle rbenv pyenv asdf nvm fnm": under("exec", wrapper()),
  "pipenv pipx pdm rye pixi volta": under("run", wrapper()),
  "conda mamba micromamba": under("run", wrapper("n|name= p|prefix= cwd|chdir=")),
  direnv: under("exec", wrapper("", 1)),
  "nix-shell": { options: "run|command=", act: (call) => call.script(call.args.last("--run") ?? "") },
  "sh bash zsh dash ksh ash fish": {
    options: "c|command s n o= O= rcfile= init-file= l|login",
    own: 0,
    act(call) {
      const { args } = call;
      const [first, ...words] = args.rest;
      if (first?.startsWith("+")) return call.run(call.argv.map((word) => word.replace(/^\+/, "-")));
      if (args.has("-n")) return undefined;
      if (args.has("-c")) return call.script(first ?? "", words.slice(1), words[0]);
      return args.has("-s")
        ? call.script(call.takeScript(undefined), args.rest)
        : call.script(call.takeProgram(), words);
    },
  },
};
