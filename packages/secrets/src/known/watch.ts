import { isSecretsFile } from "../files/match.ts";
import { SECRETS_FILES } from "../files/table.ts";
import { KnownSecrets } from "./known-secrets.ts";

/** Paths are absolute, and links are followed. A call that rejects counts as if nothing were there. */
export interface Files {
  read(path: string): Promise<string | undefined>;
  /** The names in a folder. */
  list(path: string): Promise<readonly string[] | undefined>;
  stat(path: string): Promise<{ kind: "file" | "dir" | "other"; size: number; mtimeMs: number } | undefined>;
}

export interface Places {
  files: Files;
  /** The project's folder, or several. */
  roots: readonly string[];
  /** With it, the logins that tools keep in the home folder are learned too. */
  home?: string | undefined;
}

const MAX_FOLDERS = 1000;
const MAX_DEPTH = 6;
/** Folders without an env file are checked again only while the list is this short. */
const FEW_RECHECKED = 24;
const MAX_RECHECKED = 100;
const MAX_FILE_BYTES = 4 * 1024 * 1024;
const SEARCH_AGAIN_MS = 60_000;

/** Folders of other people's code, of build output and of test data. */
const SKIPPED =
  /^(?:node_modules|vendor|site-packages|Pods|Library|AppData|dist|build|target|coverage|\.?venv|__\w+__|fixtures|testdata|\.(?:git|hg|next|nuxt|turbo|cache|gradle|tox|yarn|\w+_cache))$/;
/** A listing gives only names, and asking about each one would cost far more than this guess. */
const HAS_EXTENSION = /.\.[a-z][a-z\d]+$|.\.[ch]$/;

/** Learns the secrets files of a project, and keeps up with them at the cost of a few file calls. */
export class SecretsWatcher {
  /** It only grows: a value that was replaced or deleted may still be valid. */
  readonly known = new KnownSecrets();
  readonly #places: Places;
  /** The size and time of each file and folder that is checked again. */
  readonly #stamps = new Map<string, string>();
  readonly #listed = new Set<string>();
  #searchedAt = Number.NEGATIVE_INFINITY;
  #updated: Promise<unknown> = Promise.resolve();

  constructor(places: Places) {
    this.#places = places;
  }

  /**
   * Searches the project at first and then once a minute. In between it looks only at the secrets files, at the
   * folders likeliest to get one, and at `paths`: folders or secrets files that the caller knows to be in use.
   */
  update(paths: readonly string[] = []): Promise<KnownSecrets> {
    const updated = this.#updated.then(() => this.#update(paths)).then(() => this.known);
    this.#updated = updated.catch(() => {});
    return updated;
  }

  async #update(paths: readonly string[]): Promise<void> {
    const { roots, home } = this.#places;
    const isDue = Date.now() - this.#searchedAt > SEARCH_AGAIN_MS;
    if (isDue) {
      this.#searchedAt = Date.now();
      this.#listed.clear();
      this.#stamps.clear();
      await Promise.all([this.#search(roots), ...(home ? homeFiles(home) : []).map((path) => this.#learnOnce(path))]);
    }
    const watched = [...new Set([...[...this.#stamps.keys()].slice(0, MAX_RECHECKED), ...paths])];
    const changed = await Promise.all(watched.map(async (path) => ((await this.#check(path)) === "dir" ? [path] : [])));
    await this.#search(changed.flat());
  }

  /** Goes level by level, so that the limit cuts off the deepest folders. */
  async #search(start: readonly string[]): Promise<void> {
    let [level, room] = [[...new Set(start)], MAX_FOLDERS];
    for (let depth = 0; depth <= MAX_DEPTH && level.length > 0; depth++) {
      room -= level.length;
      const below = await Promise.all(level.map((folder) => this.#visit(folder)));
      level = below.flat().slice(0, room);
    }
  }

  /** Learns the secrets files in a folder, and gives the folders in it that are still to be searched. */
  async #visit(folder: string): Promise<string[]> {
    this.#listed.add(folder);
    const names = await this.#places.files.list(folder).catch(() => undefined);
    const inside = (name: string) => `${folder.replace(/\/$/, "")}/${name}`;
    const secret = (names ?? []).map(inside).filter(isSecretsFile);
    const isLikely = names?.some((name) => name.startsWith(".env")) || this.#stamps.size < FEW_RECHECKED;
    if (names && isLikely && !this.#stamps.has(folder)) this.#stamps.set(folder, "");
    await Promise.all(secret.filter((path) => !this.#stamps.has(path)).map((path) => this.#check(path)));
    // All that a user owns is not one project, and macOS asks before a program may list some of those folders.
    if (folder === this.#places.home || folder === "/") return [];
    return (names ?? [])
      .filter((name) => !SKIPPED.test(name) && !HAS_EXTENSION.test(name))
      .map(inside)
      .filter((path) => !this.#listed.has(path));
  }

  /** Learns a file that has changed, and gives the kind of whatever has. */
  async #check(path: string): Promise<string | undefined> {
    const { files } = this.#places;
    const found = await files.stat(path).catch(() => undefined);
    const stamp = `${found?.size} ${found?.mtimeMs}`;
    if (!found) this.#stamps.delete(path);
    if (!found || this.#stamps.get(path) === stamp) return undefined;
    this.#stamps.set(path, stamp);
    // Password managers serve `.env` as a pipe, and reading that would wait.
    if (found.kind !== "file" || found.size > MAX_FILE_BYTES) return found.kind;
    const text = await files.read(path).catch(() => undefined);
    if (text && !text.includes("\0")) this.known.addFile(path, text);
    return found.kind;
  }

  async #learnOnce(path: string): Promise<void> {
    await this.#check(path);
    this.#stamps.delete(path);
  }
}

/** The files that the table names one by one in the home folder. */
const homeFiles = (home: string): string[] =>
  SECRETS_FILES.flatMap(({ paths }) => paths)
    .flatMap((glob) => /^~\/\.\{([^*{}]+)\}$/.exec(glob)?.[1]?.split(",") ?? [])
    .map((path) => `${home}/.${path}`);
