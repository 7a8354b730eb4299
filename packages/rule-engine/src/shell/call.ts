import { locate } from "../effects/locate.ts";
import { GAP, isLiteral, UNKNOWN } from "../effects/marks.ts";
import type { Access, Recorder } from "../effects/recorder.ts";
import { narrowed } from "../effects/wildcards.ts";
import type { FileStat } from "../files.ts";
import { normalize } from "../paths/path.ts";
import { Arguments } from "../programs/arguments.ts";
import { programNamed } from "../programs/table.ts";
import { invoke } from "./invoke.ts";
import type { Shell } from "./shell.ts";
import { runText, type Stdin } from "./statements.ts";

/** One run of a program: its arguments, and the verbs with which its table entry says what it does. */
export class Call {
  readonly name: string;
  readonly argv: readonly string[];
  readonly args: Arguments;
  readonly shell: Shell;
  readonly recorder: Recorder;
  stdin: Stdin;
  cwd: string;
  remote: boolean;

  constructor(name: string, argv: readonly string[], shell: Shell, stdin: Stdin) {
    this.name = name;
    this.argv = argv;
    this.shell = shell;
    this.recorder = shell.recorder;
    this.stdin = stdin;
    this.cwd = shell.cwd;
    this.remote = shell.remote;
    this.args = new Arguments(argv, programNamed(name) ?? {});
    for (const folder of this.args.all("--chdir")) this.enter(folder);
  }

  /** Makes `folder` the program's own working folder. */
  enter(folder: string): void {
    this.shell.budget.spend(this.cwd.length);
    if (folder !== "") this.cwd = normalize(locate(folder, this));
  }

  /** Moves the rest of the call to another machine or a container. */
  leave(): void {
    this.remote = true;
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
    return isLiteral(path) ? this.recorder.facts.stat(normalize(path)) : undefined;
  }

  /** Starts another program. Words such as `NAME=value` before it set its environment. */
  run(argv: readonly string[]): string {
    const child = this.#child();
    const start = argv.findIndex((word) => !/^\w+=/.test(word));
    if (start < 0) return "";
    for (const word of argv.slice(0, start))
      child.set(word.slice(0, word.indexOf("=")), word.slice(word.indexOf("=") + 1));
    return this.recorder.budget.nested(() => invoke(argv.slice(start), child, this.stdin));
  }

  /** Follows a builtin or function in the calling shell itself. */
  runHere(argv: readonly string[]): string {
    return this.recorder.budget.nested(() => invoke(argv, this.shell, this.stdin));
  }

  /** Starts a new shell on `text`. */
  script(text: string, args: readonly string[] = [], name?: string): string {
    const child = this.#child();
    child.set("0", name);
    child.set("@", args.join(GAP));
    return runText(text, child, this.stdin);
  }

  /** Follows `text` in the calling shell itself. */
  scriptHere(text: string): string {
    return runText(text, this.shell, this.stdin);
  }

  /** The text of a script on standard input, or in a file that this same call wrote. */
  takeScript(path: string | undefined): string {
    if (path !== undefined && path !== "-" && path !== "/dev/stdin") return this.recorder.writtenTo(path, this) ?? "";
    const text = this.stdin ?? "";
    this.stdin = undefined;
    return text;
  }

  /** The same for an interpreter's first operand. A file whose text is not known counts as a program that it starts. */
  takeProgram(): string {
    const { rest } = this.args;
    const text = this.takeScript(rest[0]);
    if (text === "" && /\.[a-z]+$/.test(rest[0] ?? "")) this.run(rest);
    return text;
  }

  #child(): Shell {
    return Object.assign(this.shell.fork(), { cwd: this.cwd, remote: this.remote });
  }
}
