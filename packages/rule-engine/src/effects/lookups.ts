import type { FileStat, Files } from "../files.ts";
import { basename, dirname, normalize, resolve } from "../paths/path.ts";

const MAX_LOOKUPS = 2000;
const MAX_READ = 1024 * 1024;

/**
 * File facts for one call, each asked for once. The analysis is synchronous: a fact that has not arrived reads as
 * absent and is fetched, and the analysis runs again when `arrived` says so. Lookups thus go out together.
 */
export class Lookups {
  /** Why some facts are missing. */
  problem: string | undefined;
  readonly #files: Files;
  readonly #asked = new Map<string, Promise<unknown>>();
  readonly #known = new Map<string, unknown>();
  #awaited: Promise<unknown>[] = [];

  constructor(files: Files) {
    this.#files = files;
  }

  stat(path: string): FileStat | undefined {
    return this.#peek("stat", path);
  }

  /** For after the analysis, when an answer can be waited for. */
  async statNow(path: string): Promise<FileStat | undefined> {
    return this.#asked.size < MAX_LOOKUPS ? this.#ask("stat", path) : undefined;
  }

  list(path: string): readonly string[] | undefined {
    return this.#peek("list", path);
  }

  /** Only a plain file is read: some password managers make `.env` a pipe, which would block. */
  read(path: string): string | undefined {
    const stat = this.stat(path);
    return stat?.kind === "file" && stat.size <= MAX_READ ? this.#peek("read", path) : undefined;
  }

  /** Waits for the facts that were missed since the last time, and says whether any of them found something. */
  async arrived(): Promise<boolean> {
    if (this.#awaited.length === 0) return false;
    const answers = await Promise.all(this.#awaited.splice(0));
    return answers.some((answer) => answer !== undefined);
  }

  /** Resolves links as the system does: before the `..` that follows them, and as far as the path exists. */
  async realPath(path: string): Promise<string> {
    const up = `${path}/`.lastIndexOf("/../");
    if (up > 0) return this.realPath(resolve(await this.realPath(path.slice(0, up)), path.slice(up + 1)));
    const tidy = normalize(path);
    if (dirname(tidy) === tidy || this.#asked.size >= MAX_LOOKUPS) return tidy;
    const stat = await this.#ask("stat", tidy);
    return stat ? normalize(stat.realPath) : resolve(await this.realPath(dirname(tidy)), `./${basename(tidy)}`);
  }

  #peek<Method extends Lookup>(method: Method, path: string): Answer<Method> | undefined {
    const key = method + path;
    if (!this.#known.has(key) && this.#asked.size < MAX_LOOKUPS) this.#awaited.push(this.#ask(method, path));
    return this.#known.get(key) as Answer<Method> | undefined;
  }

  #ask<Method extends Lookup>(method: Method, path: string): Promise<Answer<Method> | undefined> {
    const key = method + path;
    if (!this.#asked.has(key)) this.#asked.set(key, this.#fetch(method, path));
    if (this.#asked.size === MAX_LOOKUPS) this.problem = `it needs more than ${MAX_LOOKUPS} file lookups`;
    return this.#asked.get(key) as Promise<Answer<Method> | undefined>;
  }

  async #fetch(method: Lookup, path: string): Promise<unknown> {
    let answer: unknown;
    try {
      answer = await this.#files[method](path);
    } catch {
      // What we may not look at, the call may not either. Its path is still matched as written.
    }
    this.#known.set(method + path, answer);
    return answer;
  }
}

type Lookup = Exclude<keyof Files, "write">;
type Answer<Method extends Lookup> = Awaited<ReturnType<Files[Method]>>;
