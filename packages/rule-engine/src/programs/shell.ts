import { either } from "../effects/choices.ts";
import type { Remote } from "../effects/effect.ts";
import type { Outcome } from "../effects/flow.ts";
import type { Budget } from "../effects/limits.ts";
import { locate, locateIfEmpty, type Supposition } from "../effects/locate.ts";
import { derivedFrom, display, isLiteral, noted, partOf, STATUS, UNKNOWN, UNSET } from "../effects/placeholders.ts";
import type { Recorder } from "../effects/recorder.ts";
import { basename, normalize } from "../paths/path.ts";
import type { Act } from "./program.ts";

/** The text on standard input, when anything is connected to it. */
export type Stdin = string | undefined;

/** Follows a script in one language, and gives what it would print. */
export type Interpreter = (text: string, shell: Shell, stdin: Stdin) => string;

/** What a shell is started with. */
export interface Setup {
  readonly recorder: Recorder;
  readonly wrappers: readonly string[];
  readonly bash: Interpreter;
  /** The interpreters for Windows. Asking for them before they are loaded has the analysis start again with them. */
  readonly windows: () => WindowsShells | undefined;
}

export interface WindowsShells {
  readonly runPowerShell: Interpreter;
  readonly runWindowsShell: Act;
}

/** What all the shells of one call share. */
interface Session extends Setup {
  /** The exit statuses that were read as `$?`, which words refer to by index. */
  readonly statuses: Outcome[];
  /** The functions being followed, so that recursion ends. */
  readonly running: Set<string>;
  /** The scripts of `trap`, each with its shell. They are followed last, when the variables in them are set. */
  readonly traps: Map<string, Shell>;
  /** How many times the loops that are being followed repeat their bodies. */
  repeats: number;
  /** The content of the files that were loaded into the environment. */
  loaded: string;
  /** The simple command being followed, as written. */
  source: string;
}

/** The state of one shell. A subshell keeps only what it changed. */
export class Shell {
  readonly session: Session;
  readonly recorder: Recorder;
  readonly budget: Budget;
  cwd: string;
  /** Where the shell is instead, if a `cd` failed or another branch was taken. */
  otherCwd: string | undefined;
  ifEmpty: Supposition | undefined;
  remote: Remote | undefined;
  /** The variables that the call has put into the environment. */
  env: Readonly<Record<string, string>> | undefined;
  /** The text that the positions of the current syntax tree refer to. */
  script: string;
  exited = false;
  /** In a function, the variables that end with it. */
  readonly locals = ["@"];
  readonly #parent: Shell | undefined;
  readonly #variables = new Map<string, string | undefined>();
  readonly #functions = new Map<string, Definition>();

  constructor(session: Session, parent?: Shell) {
    this.session = session;
    this.recorder = session.recorder;
    this.budget = session.recorder.budget;
    this.cwd = parent?.cwd ?? session.recorder.workspace.cwd;
    this.otherCwd = parent?.otherCwd;
    this.remote = parent?.remote;
    this.ifEmpty = parent?.ifEmpty;
    this.env = parent?.env;
    this.script = parent?.script ?? "";
    this.#parent = parent;
  }

  static start(setup: Setup): Shell {
    return new Shell({
      ...setup,
      statuses: [],
      running: new Set(),
      traps: new Map(),
      repeats: 1,
      loaded: "",
      source: "",
    });
  }

  fork(): Shell {
    return new Shell(this.session, this);
  }

  /** A variable's value, or `undefined` when it is not known. The arguments are the array `@`. */
  get(name: string): string | undefined {
    if (name === "PWD") return this.cwd;
    if (this.#variables.has(name)) return this.#variables.get(name);
    return this.#parent ? this.#parent.get(name) : this.#fromEnvironment(name);
  }

  set(name: string, value: string | undefined): void {
    this.budget.spend(value?.length ?? 0);
    this.#variables.set(name, value);
  }

  /** Puts a variable into the environment of the programs that this shell starts, or takes it out. */
  export(name: string, value: string | undefined): void {
    const entries = Object.entries(this.env ?? {}).filter(([other]) => other !== name);
    this.budget.spend(entries.length * 10);
    this.env = Object.fromEntries(value === undefined ? entries : [...entries, [name, display(value)]]);
  }

  /** Text that stands for an exit status, so that `exit` can pass it on. */
  status(outcome: Outcome): string {
    return UNKNOWN + noted(STATUS, this.session.statuses.push(outcome) - 1);
  }

  /** Notes that the files which `text` was made from are now in the environment. */
  load(text: string): undefined {
    this.budget.spend(this.session.loaded.length);
    this.session.loaded = derivedFrom(this.session.loaded + text);
  }

  /** What an unknown variable contains: a secret probably comes from a file that was loaded. */
  unknown(name: string): string {
    if (SECRET_NAME.test(name) && this.session.loaded) return partOf(this.session.loaded);
    const mayBeEmpty = /^\w+$/.test(name) && !ALWAYS_SET.test(name) && !this.recorder.flow.options.includes("nounset");
    return mayBeEmpty ? UNKNOWN + noted(UNSET, name) : UNKNOWN;
  }

  definition(name: string): Definition | undefined {
    return this.#functions.get(name) ?? this.#parent?.definition(name);
  }

  define(name: string, definition: Definition): void {
    this.#functions.set(name, definition);
  }

  changeFolder(word: string): void {
    this.set("OLDPWD", this.cwd);
    this.ifEmpty = locateIfEmpty(word, this, ".");
    this.cwd = normalize(locate(word, this));
  }

  /** Whether it carries on after a `cd` to a folder that is not there, and that nothing before could have made. */
  isInMissingFolder(): boolean {
    const { mayWrite, effects, flow, lookups } = this.recorder;
    if (mayWrite || !isLiteral(this.cwd)) return false;
    const latest = effects.findLastIndex((effect) => effect.kind === "run" && /^(?:cd|pushd)$/.test(effect.program));
    return !flow.known?.includes(latest) && !lookups.stat(this.cwd);
  }

  /** Follows a command in each folder that the shell may be in. The next `cd` settles which that is. */
  inEachFolder(follow: (shell: Shell) => string): string {
    const { cwd, otherCwd } = this;
    this.otherCwd = undefined;
    if (otherCwd) this.recorder.flow.aside(() => follow(Object.assign(this.fork(), { cwd: otherCwd })));
    const output = follow(this);
    if (this.cwd === cwd) this.otherCwd = otherCwd;
    return output;
  }

  /** Carries on after a function that ran in `inner`. */
  adopt(inner: Shell): void {
    for (const name of inner.locals) inner.#variables.delete(name);
    inner.exited = false;
    this.merge([inner]);
    this.env = inner.env;
  }

  /** Carries on after one of `branches` ran: a variable may have any value that one of them left. */
  merge(branches: readonly Shell[]): void {
    const live = branches.filter((branch) => !branch.exited);
    const changes = new Map<string, string[]>();
    for (const branch of live) {
      for (const [name, definition] of branch.#functions) this.#functions.set(name, definition);
      for (const [name, value = UNKNOWN] of branch.#variables) {
        if (!changes.get(name)?.push(value)) changes.set(name, [value]);
      }
    }
    for (const [name, values] of changes) {
      const before = values.length < live.length ? this.get(name) : undefined;
      this.set(name, either(before === undefined ? values : [before, ...values], this.budget, MAX_VALUES));
    }
    const moved = live.find((branch) => branch.cwd !== this.cwd);
    if (!moved) return;
    this.cwd = moved.cwd;
    this.ifEmpty = moved.ifEmpty;
    this.otherCwd = live.findLast((branch) => branch.cwd !== moved.cwd)?.cwd;
  }

  #fromEnvironment(name: string): string | undefined {
    const { home, root, temp } = this.recorder.workspace;
    if (name === "HOME" || name === "USERPROFILE") return home;
    if (name === "USER" || name === "LOGNAME") return basename(home);
    if (name === "TMPDIR" || name === "TMP" || name === "TEMP") return temp[0];
    if (name === "CLAUDE_PROJECT_DIR") return root;
    const folder = HOME_FOLDERS.get(name);
    return folder && `${home}/${folder}`;
  }
}

/** Follows the body of a function. */
type Definition = (shell: Shell, stdin: Stdin) => string;

/** Each branch that appends to a variable doubles its possible values. Past this many, the others are unknown. */
const MAX_VALUES = 12;

const ALWAYS_SET = /^(?:0|RANDOM|BASHPID|PPID|UID|HOSTNAME|SECONDS|SHELL|PATH|BASH_SOURCE)$/;
const SECRET_NAME = /KEY|SECRET|TOKEN|PASS|CREDENTIAL|DSN|(?:DATABASE|DB)_UR[LI]/;

const HOME_FOLDERS = new Map([
  ["XDG_CONFIG_HOME", ".config"],
  ["XDG_CACHE_HOME", ".cache"],
  ["XDG_DATA_HOME", ".local/share"],
  ["XDG_STATE_HOME", ".local/state"],
  ["CLAUDE_CONFIG_DIR", ".claude"],
  ["KUBECONFIG", ".kube/config"],
]);
