import type { Effect } from "../effects/effect.ts";
import type { Files } from "../files.ts";
import { readBranch, type Workspace } from "../workspace/workspace.ts";
import { assumedLoss } from "./loss.ts";

const MAX_TEXT_BYTES = 2 ** 22;

/**
 * What rules can ask about the world around a call. A function is called only when a rule otherwise matches, and at
 * most once for each argument. It gives `undefined` when the fact cannot be had. What it throws, `decide` throws.
 * Paths are absolute, with forward slashes.
 */
export interface Facts {
  /** The branch of the checkout around a folder, or `""` when there is none. By default, read from `.git/HEAD`. */
  readonly branch?: Fact<string, string>;
  /** Whether anything is at a path. By default, asked of the policy's files. */
  readonly exists?: Fact<string, boolean>;
  /** The same, for a path that the call does not touch. */
  readonly present?: Fact<string, boolean>;
  /** The project's own files below a folder. Without it, `removed` does not look into a folder that is deleted. */
  readonly filesIn?: Fact<string, readonly string[]>;
  /** A file's text, or `""` when there is none. By default, read from the policy's files. */
  readonly text?: Fact<string, string>;
  /** Whether git tracks a file. */
  readonly tracked?: Fact<string, boolean>;
  /** The kinds of work that one effect of the call would destroy. By default, guessed from the call alone. */
  readonly loss?: (effect: Effect, effects: readonly Effect[], workspace: Workspace) => Answer<readonly string[]>;
  /** The secrets files that one effect of the call would put into git. */
  readonly exposedSecrets?: (effect: Effect, effects: readonly Effect[]) => Answer<readonly string[]>;
  /** The user's latest request. */
  readonly prompt?: () => Answer<string>;
  /** The files that were changed in this session, in the checkout with this root. */
  readonly changed?: Fact<string, readonly string[]>;
  /** What this session has made of one of those files. */
  readonly versions?: (path: string, root: string) => Answer<Versions>;
  /** What last became of the call that a requirement asks for. `attemptsIn` gives the keys. */
  readonly lastAttempt?: Fact<string, LastAttempt>;
  /** Whether the `once` rule of this name has fired already. */
  readonly hasFired?: Fact<string, boolean>;
}

/** A file's text before and after a change. A file that is not there has the text `""`. */
export interface Versions {
  readonly change: "create" | "edit" | "remove";
  readonly before: string;
  readonly after: string;
}

/**
 * - `hidden`: the rest of the call did not pass its exit status on, as in `npm test | tail`
 * - `unclear`: the call failed, and a later part of it may be why, as in `npm test && git commit`
 */
export type AttemptOutcome = "none" | "passed" | "failed" | "hidden" | "unclear" | "running";

export interface LastAttempt {
  readonly outcome: AttemptOutcome;
  /** The files that have changed since it last passed. Absent if it never has, or has failed since. */
  readonly changedSince?: (() => Answer<readonly string[]>) | undefined;
}

type Answer<Value> = Promise<Value | undefined>;
type Fact<Argument, Value> = (argument: Argument) => Answer<Value>;

type Name = keyof Facts;
type ArgumentsOf<Key extends Name> = Parameters<NonNullable<Facts[Key]>>;
type ValueOf<Key extends Name> = Awaited<ReturnType<NonNullable<Facts[Key]>>>;

interface Lookup {
  started?: Promise<unknown>;
  isDone?: true;
  value?: unknown;
}

/** The facts of one decision. Matching is synchronous, so it notes the facts that it lacks and is then run again. */
export class FactReader {
  /** Each fetches a fact that `peek` lacked. */
  readonly wanted: (() => Promise<unknown>)[] = [];
  readonly given: Facts;
  readonly #files: Files;
  readonly #lookups = new Map<Name, Map<unknown, Lookup>>();

  constructor(given: Facts, files: Files) {
    this.given = given;
    this.#files = files;
  }

  /** Runs `match` until it lacks no fact that could be fetched. */
  async settle<Value>(match: () => Value): Promise<Value> {
    for (;;) {
      this.wanted.length = 0;
      const value = match();
      if (this.wanted.length === 0) return value;
      await Promise.all(this.wanted.map((fetch) => fetch()));
    }
  }

  /** The fact, if it has been fetched. */
  peek<Key extends Name>(name: Key, ...args: ArgumentsOf<Key>): ValueOf<Key> | undefined {
    const { isDone, value } = this.#lookup(name, args[0]);
    if (!isDone) this.wanted.push(() => this.get(name, ...args));
    return value as ValueOf<Key>;
  }

  get<Key extends Name>(name: Key, ...args: ArgumentsOf<Key>): Promise<ValueOf<Key> | undefined> {
    const lookup = this.#lookup(name, args[0]);
    const fetch = async () => {
      const fact = (this.given[name] ?? fileFacts(this.#files)[name]) as ((...all: unknown[]) => unknown) | undefined;
      Object.assign(lookup, { value: await fact?.(...args), isDone: true });
      return lookup.value;
    };
    lookup.started ??= fetch();
    return lookup.started as Promise<ValueOf<Key>>;
  }

  #lookup(name: Name, argument: unknown): Lookup {
    const byArgument = this.#lookups.get(name) ?? new Map<unknown, Lookup>();
    const lookup = byArgument.get(argument) ?? {};
    this.#lookups.set(name, byArgument.set(argument, lookup));
    return lookup;
  }
}

const isThere = (files: Files, path: string) => files.stat(path).then(Boolean, () => undefined);

const fileFacts = (files: Files): Facts => ({
  loss: async (...call) => assumedLoss(...call),
  branch: (folder) => readBranch(files, folder),
  exists: (path) => isThere(files, path),
  present: (path) => isThere(files, path),
  async text(path) {
    try {
      const stat = await files.stat(path);
      // Reading a pipe would block.
      if (stat?.kind !== "file") return "";
      return stat.size > MAX_TEXT_BYTES ? undefined : await files.read(path);
    } catch {
      return undefined;
    }
  },
});
