import type { Disk } from "./disk.ts";
import { StoreError } from "./errors.ts";
import { formatFile, type Line, parseFile } from "./format.ts";
import { uniqueId } from "./names.ts";

/** What the documents of one store share. */
export interface Host {
  disk: Disk;
  now: () => number;
  sleep: (ms: number) => Promise<void>;
  onDamage?: (path: string) => void;
  /** The last write that this store began on each path. */
  queues: Map<string, Promise<unknown>>;
}

/** The next version of a document. */
export interface Revision {
  lines: Line[];
  /** The segments that it refers to, by id, with the lines of those that are new. All others are removed. */
  segments?: Map<string, Line[] | undefined>;
}

/** Makes the next version from the current one, or nothing to leave it. It runs again after a conflict. */
type Revise = (lines: Line[]) => Revision | undefined | Promise<Revision | undefined>;

type Outcome = "done" | "outdated" | "contended";

const MAX_ATTEMPTS = 500;
/** For this many pauses, about 40 ms in all, a writer gives way to earlier ones. Then it takes them for dead. */
const PATIENCE = 8;
const MAX_PAUSE_MS = 16;
/** A write that began this long ago is not waited for at all. */
const STALE_MS = 2000;

/** A file that many processes replace atomically and without a lock. The README has the argument. */
export class Document {
  readonly #host: Host;
  readonly #folder: string;
  readonly #name: string;
  readonly #onNewFolder: () => Promise<unknown>;
  readonly path: string;

  constructor(host: Host, folder: string, name: string, onNewFolder: () => Promise<unknown>) {
    this.#host = host;
    this.#folder = folder;
    this.#name = name;
    this.#onNewFolder = onNewFolder;
    this.path = `${folder}/${name}.jsonl`;
  }

  async read(): Promise<Line[]> {
    return parseFile(this.path, await this.#host.disk.read(this.path), this.#host.onDamage);
  }

  async readSegment(id: string): Promise<Line[] | undefined> {
    const path = this.#pathOf(id, "segment");
    const content = await this.#host.disk.read(path);
    return content === undefined ? undefined : parseFile(path, content, this.#host.onDamage);
  }

  /** Writes of one store take turns, so they keep their order and do not compete with each other. */
  update(revise: Revise): Promise<void> {
    const { queues } = this.#host;
    const commit = () => this.#commit(revise);
    const turn = (queues.get(this.path) ?? Promise.resolve()).then(commit, commit).finally(() => {
      if (queues.get(this.path) === turn) queues.delete(this.path);
    });
    queues.set(this.path, turn);
    return turn;
  }

  async #commit(revise: Revise): Promise<void> {
    const startedAt = Date.now();
    const drafts = new Set<string>();
    try {
      for (let attempt = 0, pauses = 0; attempt < MAX_ATTEMPTS; attempt++) {
        const outcome = await this.#attempt(revise, startedAt, drafts, pauses < PATIENCE).catch(contendedIfBusy);
        if (outcome === "done") return;
        if (outcome === "contended") await this.#host.sleep(Math.random() * Math.min(2 ** pauses++, MAX_PAUSE_MS));
      }
      throw new StoreError("busy", `Cannot write ${this.path}: others held it during ${MAX_ATTEMPTS} attempts`);
    } finally {
      await this.#discard(drafts);
    }
  }

  /** A failed attempt leaves its draft in `drafts` and on disk, where it holds this writer's place in the line. */
  async #attempt(revise: Revise, startedAt: number, drafts: Set<string>, patient: boolean): Promise<Outcome> {
    const { disk } = this.#host;
    const base = await disk.read(this.path);
    const revision = await revise(parseFile(this.path, base, this.#host.onDamage));
    if (revision === undefined) return "done";

    const draft = this.#pathOf(uniqueId(startedAt), "draft");
    const earlier = [...drafts];
    drafts.add(draft);
    await disk.write(draft, formatFile(this.path, revision.lines));
    for (const path of earlier) await disk.remove(path).then(() => drafts.delete(path));

    // Taking a rival's draft away makes its rename fail. If it has renamed already, the second read shows that.
    const names = await disk.list(this.#folder);
    const rivals = new Set(this.#pathsAmong(names, "draft"));
    if (!rivals.delete(draft)) return "contended";
    const stale = this.#pathOf(uniqueId(Date.now() - STALE_MS), "draft");
    if (patient && [...rivals].some((rival) => stale < rival && rival < draft)) return "contended";
    for (const rival of rivals) await disk.remove(rival);
    if ((await disk.read(this.path)) !== base) return "outdated";

    const unused = new Set(this.#pathsAmong(names, "segment"));
    for (const [id, lines] of revision.segments ?? []) {
      const path = this.#pathOf(id, "segment");
      if (lines) await disk.write(path, formatFile(path, lines));
      unused.delete(path);
    }
    if (!(await disk.rename(draft, this.path))) return "contended";

    drafts.delete(draft);
    await this.#discard(unused);
    if (base === undefined && names.every((name) => name.endsWith(".draft"))) await this.#onNewFolder();
    return "done";
  }

  /** Leftovers harm nobody and the next write clears them, so failing to remove one is no error. */
  async #discard(paths: Iterable<string>): Promise<void> {
    for (const path of paths) await this.#host.disk.remove(path).catch(() => {});
  }

  #pathOf(id: string, kind: "draft" | "segment"): string {
    return `${this.#folder}/${this.#name}.${id}.${kind}`;
  }

  #pathsAmong(names: string[], kind: "draft" | "segment"): string[] {
    return names
      .filter((name) => name.startsWith(`${this.#name}.`) && name.endsWith(`.${kind}`))
      .map((name) => `${this.#folder}/${name}`);
  }
}

function contendedIfBusy(error: unknown): Outcome {
  if (error instanceof StoreError && error.code === "busy") return "contended";
  throw error;
}
