import type { FileStat } from "../files.ts";

/** A call that an agent wants to make, with the input as the model sent it. */
export interface ToolCall {
  readonly tool: string;
  readonly input: unknown;
}

/** Where a call happens. All paths are absolute; a Windows path may use either slash. */
export interface Workspace {
  readonly cwd: string;
  /** The project's root: inside a worktree, the worktree's. */
  readonly root: string;
  /** The main checkout, when `root` is a linked worktree. */
  readonly checkout?: string | undefined;
  readonly home: string;
  /** Temporary folders. The first is `$TMPDIR`. */
  readonly temp: readonly string[];
  readonly caseSensitive: boolean;
}

/** One thing that a call would do. In every text, `…` stands for a part that cannot be known. */
export type Effect = RunEffect | PathEffect | FetchEffect | ToolEffect;

/** A program is started. A wrapper such as `sudo` and the command that it wraps are one effect each. */
export interface RunEffect {
  readonly kind: "run";
  /** The program's name, without its folder or `.exe`. */
  readonly program: string;
  /** Every word, the program's first, with quotes removed and variables filled in. */
  readonly argv: readonly string[];
  /** The simple command that it comes from, as written. */
  readonly source: string;
  /** The words that are neither flags nor their values. Subcommands come first. A pushed `+main` also adds `main`. */
  readonly operands: readonly string[];
  /** Indexes of the operands that need not be subcommands: `NAME=value`, the value of an unfamiliar flag, or a task. */
  readonly doubtful: readonly number[];
  /**
   * Each flag in all its known spellings: `git push -uf` has `-u`, `-f` and `--force`. One with a value is here both
   * bare and as `--name=value`. So are flags that other words imply: `git push origin +main` has `--force`, and a
   * `git checkout` that overwrites files has `--`.
   */
  readonly flags: readonly string[];
  /** The text on its standard input, as far as it is known. */
  readonly stdin?: string;
  readonly cwd: string;
  /** Set when it runs on another machine or in a container. */
  readonly remote?: Remote;
  /** The variables that the call sets for it: by a prefix as in `CI=1 npm test`, by `env`, or by an earlier `export`. */
  readonly env?: Readonly<Record<string, string>>;
  /** The runs in the next stage of its pipeline, as indexes into the call's effects. */
  readonly pipedTo?: readonly number[];
  /** The runs that must have succeeded for this one to start, as indexes into the call's effects. */
  readonly after?: readonly number[];
  /** Set when the call can only succeed if this run does. `npm test | tail` and `npm test || true` do not prove that. */
  readonly proven?: true;
  /** Set when it may change files that no effect names, as `make` and `node build.js` may. */
  readonly opaque?: true;
  /** What a git command throws away. */
  readonly discards?: GitDiscard;
}

/** What git throws away in the repository around the run's folder. Each field is absent where it does not apply. */
export interface GitDiscard {
  /** The kinds of content that go, in the files that `pathspecs` select. */
  readonly content?: readonly ("unstaged" | "staged" | "untracked" | "ignored")[];
  /** As git is given them, so seen from the run's folder. `:/` is the whole checkout. */
  readonly pathspecs?: readonly string[];
  /** The revision whose files take their place. An untracked file is overwritten where that revision has its path. */
  readonly source?: string;
  /** The refs that are deleted, or moved `to` a revision: `HEAD`, or full names such as `refs/heads/old`. */
  readonly refs?: readonly { readonly name: string; readonly to?: string }[];
  /** The stash entry that is dropped, such as `stash@{0}`, or `all`. */
  readonly stash?: string;
  /** The worktrees or submodules that are removed with all that they contain, as absolute paths. */
  readonly checkouts?: readonly string[];
}

/** A file's content is shown or sent (`read`), a file is changed (`write`), or it is removed (`delete`). */
export interface PathEffect {
  readonly kind: "read" | "write" | "delete";
  /** Normalised, with forward slashes. Absolute unless it starts with `…`. */
  readonly path: string;
  /** `path` with symbolic links resolved. Deleting a link removes the link, so there the last name is kept. */
  readonly real: string;
  readonly certainty: Certainty;
  /** Whether it reaches into folders, as `rm -r`, `grep -r` and whatever `find` selects do. */
  readonly recursive: boolean;
  /** Set when what the folder contains is deleted and the folder stays, as in `rm -r folder/*`. */
  readonly contents?: true;
  /** What a write or a delete does to the content that was there. */
  readonly change?: Change;
  /** What is on disk at the path now, for a write or a delete whose path is exact. */
  readonly existing?: Pick<FileStat, "kind" | "size" | "mtimeMs">;
  /** The paths whose content goes into a write. For a copy, a move or a mirror, the one that corresponds to `path`. */
  readonly from?: readonly string[];
  /** Set when a wildcard, a program such as `find` or a piped listing chose the path, as against its name. */
  readonly selected?: true;
  /**
   * The absolute pattern of a path that is not exact, which `selects` tests. `*` stands for any part of a name, `**`
   * for any folders and `…` for what is not known. A backslash makes the next character literal.
   */
  readonly glob?: string;
  readonly filter?: Filter;
  /** What is deleted instead if a variable that the call does not set is empty, as in `rm -rf "$OUT"/*`. */
  readonly ifEmpty?: PathEffect & { readonly variable: string };
  /** Set when the path is on another machine or in a container. It then starts with `…`. */
  readonly remote?: Remote;
  /** The text being written, as far as it is known. */
  readonly content?: string;
  /** The text that an edit replaces with `content`. */
  readonly replaced?: string;
  /** The run that causes it, as an index into the call's effects. A redirection and a file tool have none. */
  readonly run?: number;
}

export type Remote = "host" | "container";

/** The tests of a `find` that a glob cannot express. */
export interface Filter {
  readonly type?: "file" | "dir";
  readonly maxDepth?: number;
  /** Only empty files and folders pass. */
  readonly empty?: true;
  /** Globs of the paths that it leaves out. */
  readonly except?: readonly string[];
}

/**
 * - `remove`: it is gone, as after `rm`
 * - `overwrite`: all of it is replaced, as by `>`, `cp` or the Write tool
 * - `discard`: git replaces or removes some of it, as the run's `discards` describes
 * - `move`: it goes on under another name or in the trash
 * - `append` and `edit`: text is added at the end, or changed in place as by `sed -i`
 * - `create`: there was none, as with `cp -n` or `[ -f a ] || cp b a`
 * - `prune`: only what is empty is deleted, as by `rmdir`
 * - `metadata`: the content stays, as with `touch` and `chmod`
 */
export type Change = "remove" | "overwrite" | "discard" | "move" | "append" | "edit" | "create" | "prune" | "metadata";

/**
 * How well a path is known:
 * - `exact`: `/app/.env`
 * - `under`: it is somewhere below a known folder, as in `/app/…/.env` and `/app/logs/…`
 * - `name`: only its end is known, as in `…/.env`
 * - `unknown`: `…`
 */
export type Certainty = "exact" | "under" | "name" | "unknown";

export interface FetchEffect {
  readonly kind: "fetch";
  readonly url: string;
}

/** Every call has one of these, first. */
export interface ToolEffect {
  readonly kind: "tool";
  readonly tool: string;
}

export interface Analysis {
  readonly effects: readonly Effect[];
  /** The whole text of a shell call. */
  readonly command?: string;
  /** Set when the call cannot change any file: it has no such effect, and each program in it is known to only read. */
  readonly readOnly?: true;
  /** Why some effects may be missing, such as a syntax error. */
  readonly incomplete?: string;
  /** A sentence that names the limit which the call is past. Such a call should be refused. */
  readonly limit?: string;
}

export interface EffectOptions {
  /** More commands that run the rest of their words, such as `"with-env"` or `"mytool exec"`. */
  readonly wrappers?: readonly string[] | undefined;
  /** What more tools do, by their names. These add to what the engine knows of a tool, and never take from it. */
  readonly tools?: Readonly<Record<string, ToolMapping>> | undefined;
}

/** What a tool does. Each key is an operation, and its value names the parameters of the tool that it applies to. */
export interface ToolMapping {
  /** A command to run. */
  readonly bash?: Parameters;
  readonly powershell?: Parameters;
  /** Paths. `write` replaces the whole file, and `edit` changes it in place. */
  readonly read?: Parameters;
  readonly write?: Parameters;
  readonly edit?: Parameters;
  readonly delete?: Parameters;
  /** A URL. */
  readonly fetch?: Parameters;
  /** The text that is written. */
  readonly content?: Parameters;
  /** The folder that commands run in and relative paths start from. */
  readonly cwd?: Parameters;
}

type Parameters = string | readonly string[];
