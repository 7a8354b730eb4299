import type { Remote, RunEffect } from "../effects/effect.ts";
import { locate, locateIfEmpty, type Supposition } from "../effects/locate.ts";
import type { Draft } from "../effects/path-effects.ts";
import { display, GAP, isLiteral, UNKNOWN } from "../effects/placeholders.ts";
import type { Access, Recorder } from "../effects/recorder.ts";
import { narrowed } from "../effects/wildcards.ts";
import type { FileStat } from "../files.ts";
import { basename, normalize } from "../paths/path.ts";
import { Arguments } from "./arguments.ts";
import { invoke } from "./invoke.ts";
import type { Program } from "./program.ts";
import type { Interpreter, Shell, Stdin } from "./shell.ts";
import { programNamed } from "./table.ts";

interface ScriptStart {
  readonly args?: readonly string[];
  /** The value of `$0`. */
  readonly name?: string | undefined;
  /** The options of `set` that it starts with. */
  readonly options?: readonly string[];
  /** By default, Bash. */
  readonly interpreter?: Interpreter;
}

/** One run of a program: its arguments, and the verbs with which its table entry says what it does. */
export class Process {
  readonly name: string;
  readonly argv: readonly string[];
  readonly args: Arguments;
  readonly shell: Shell;
  readonly recorder: Recorder;
  stdin: Stdin;
  cwd: string;
  ifEmpty: Supposition | undefined;
  remote: Remote | undefined;
  /** The words of a script that it runs. Their flags count as its own too. */
  scriptArgv: readonly string[] | undefined;
  /** Whether it has handed its work to another program. */
  isWrapper = false;
  readonly effect: Draft<RunEffect>;

  constructor(name: string, argv: readonly string[], shell: Shell, stdin: Stdin, program: Program) {
    this.name = name;
    this.argv = argv;
    this.shell = shell;
    this.recorder = shell.recorder;
    this.stdin = stdin;
    this.cwd = shell.cwd;
    this.ifEmpty = shell.ifEmpty;
    this.remote = shell.remote;
    this.args = new Arguments(argv, program);
    for (const folder of this.args.all("--chdir")) this.enter(folder);
    const { env, remote, session } = shell;
    const after = this.recorder.flow.known?.filter((entry) => typeof entry === "number") ?? [];
    this.effect = {
      kind: "run",
      program: display(name),
      argv: argv.map(display),
      source: session.source,
      operands: [],
      doubtful: this.args.doubtful,
      flags: [],
      ...(stdin !== undefined && { stdin: display(stdin) }),
      cwd: display(this.cwd),
      ...(remote && { remote }),
      ...(env && { env }),
      ...(after.length > 0 && { after }),
    };
  }

  /** Makes `folder` the program's own working folder. */
  enter(folder: string): void {
    this.shell.budget.spend(this.cwd.length);
    this.ifEmpty = locateIfEmpty(folder, this, ".");
    if (folder !== "") this.cwd = normalize(locate(folder, this));
  }

  /** Moves the rest of the call to another machine or a container. */
  leave(remote: Remote): void {
    this.remote = remote;
    this.cwd = UNKNOWN;
  }

  /** The content of files, or of standard input when there are none. It counts as read only if it is shown. */
  read(paths: readonly string[], access?: Access): string {
    const input = () => narrowed(this.stdin ?? "");
    if (paths.length === 0) return input();
    const isStdin = (path: string) => path === "-" || path === "/dev/stdin";
    return paths.map((path) => (isStdin(path) ? input() : this.recorder.open(path, this, access))).join("\n");
  }

  write(paths: readonly string[], access?: Access): undefined {
    for (const path of paths) this.recorder.write(path, this, access);
  }

  delete(paths: readonly string[], access?: Access): undefined {
    for (const path of paths) this.recorder.delete(path, this, access);
  }

  stat(word: string): FileStat | undefined {
    const path = locate(word, this);
    return isLiteral(path) ? this.recorder.lookups.stat(normalize(path)) : undefined;
  }

  /** Whether a word names a program that has an entry. */
  isFamiliar(word: string): boolean {
    return programNamed(basename(word)) !== undefined;
  }

  /** Starts another program. Words such as `NAME=value` before it set its environment. */
  run(argv: readonly string[]): string {
    const child = this.#child();
    const start = argv.findIndex((word) => !/^\w+=/.test(word));
    if (start < 0) return "";
    this.isWrapper = true;
    for (const word of argv.slice(0, start)) {
      const [name = "", value] = word.split(/=(.*)/s);
      child.set(name, value);
      child.export(name, value);
    }
    return this.recorder.flow.inSubshell(() =>
      this.recorder.budget.nested(() => invoke(argv.slice(start), child, this.stdin)),
    );
  }

  /** Follows a builtin or function in the calling shell itself. */
  runHere(argv: readonly string[]): string {
    return this.recorder.budget.nested(() => invoke(argv, this.shell, this.stdin));
  }

  /** Starts a new shell on `text`. */
  script(text: string, { args = [], name, options = [], interpreter }: ScriptStart = {}): string {
    const child = this.#child();
    const { flow } = this.recorder;
    child.set("0", name);
    child.set("@", args.join(GAP));
    return flow.inSubshell(() => {
      Object.assign(flow, { options, tested: false });
      return (interpreter ?? child.session.bash)(text, child, this.stdin);
    });
  }

  /** Follows `text` in the calling shell itself. */
  scriptHere(text: string): string {
    return this.shell.session.bash(text, this.shell, this.stdin);
  }

  /** The text of a script on standard input, or in a file that this same call wrote. */
  takeScript(path: string | undefined): string {
    const isFile = path !== undefined && path !== "-" && path !== "/dev/stdin";
    const text = isFile ? this.recorder.writtenTo(path, this) : this.stdin;
    if (!isFile) this.stdin = undefined;
    if (text === undefined) {
      this.recorder.mayWrite = true;
      this.effect.opaque = true;
    }
    return text ?? "";
  }

  /** The same for an interpreter's first operand. A file whose text is not known counts as a program that it starts. */
  takeProgram(): string {
    const { rest } = this.args;
    const [file = ""] = rest;
    const text = this.takeScript(rest[0]);
    this.scriptArgv = rest;
    // `php artisan` names a file too, but `bun install` does not.
    const isFile = this.name === "bun" ? /\.[a-z]+$/.test(file) : /\w$/.test(file) && !this.isFamiliar(file);
    if (text === "" && isFile) this.run(rest);
    return text;
  }

  #child(): Shell {
    const { cwd, ifEmpty, remote, shell } = this;
    const child = Object.assign(shell.fork(), { cwd, ifEmpty, remote });
    if (remote === shell.remote) return child;
    // Another machine has an environment and a home folder of its own.
    child.set("HOME", `/home/${basename(this.recorder.workspace.home)}`);
    return Object.assign(child, { env: undefined });
  }
}
