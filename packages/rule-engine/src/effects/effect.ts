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
  /** Set when what the folder holds is deleted and the folder stays, as in `rm -r folder/*`. */
  readonly contents?: true;
  /** The text being written, as far as it is known. */
  readonly content?: string;
}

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
  /** Why some effects may be missing, such as a syntax error. */
  readonly incomplete?: string;
  /** A sentence that names the limit which the call is past. Such a call should be refused. */
  readonly limit?: string;
}

export interface EffectOptions {
  /** More commands that run the rest of their words, such as `"with-env"` or `"mytool exec"`. */
  readonly wrappers?: readonly string[] | undefined;
}
