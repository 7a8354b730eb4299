import { normalize } from "../paths/path.ts";
import type { Change, Effect, Filter, Workspace } from "./effect.ts";
import { Flow } from "./flow.ts";
import type { Budget } from "./limits.ts";
import { locate, locateIfEmpty, type WorkingFolder } from "./locate.ts";
import type { Lookups } from "./lookups.ts";
import { type Draft, PathEffects, type Touch } from "./path-effects.ts";
import {
  CONTENT,
  DEEP,
  display,
  FILTER,
  hasWildcard,
  isLiteral,
  noted,
  noteIndexes,
  UNKNOWN,
  withoutContents,
} from "./placeholders.ts";

export interface Access extends Pick<Touch, "recursive" | "verbatim" | "from"> {
  readonly content?: string | undefined;
  readonly replaced?: string | undefined;
  /** By default a write overwrites and a delete removes. */
  readonly change?: Change | undefined;
}

const TERMINAL = /^\/(?:dev\/(?:stdout|stderr|tty|fd\/[12])|proc\/self\/fd\/[12])$/;
const NO_FILE = /^\/dev\/(?:null|zero|u?random|stdin|fd\/\d+)$/;
const ENV_LINE = /^(?:$|#|(?:export )?[\w.-]+ *=)/;

/** Collects the effects of one call. */
export class Recorder {
  readonly effects: Draft<Effect>[] = [];
  incomplete: string | undefined;
  /** Whether something may change files that no effect names. */
  mayWrite = false;
  /** The index of the run that is being followed. */
  run: number | undefined;
  /** The filters of `find`, which paths refer to by index. */
  readonly filters: Filter[] = [];
  readonly flow = new Flow();
  readonly workspace: Workspace;
  readonly lookups: Lookups;
  readonly budget: Budget;
  readonly paths: PathEffects;
  /** What the call has put into files so far. */
  readonly #written = new Map<string, string>();
  /** Files that were opened. Each becomes a read when its content is shown. */
  readonly #opened: Touch[] = [];

  constructor(workspace: Workspace, lookups: Lookups, budget: Budget) {
    this.workspace = workspace;
    this.lookups = lookups;
    this.budget = budget;
    this.paths = new PathEffects(this);
  }

  /** Opens a file, and gives text that stands for its content. */
  open(word: string, place: WorkingFolder, access: Access = {}): string {
    if (word === "") return "";
    const known = this.writtenTo(word, place) ?? "";
    this.budget.spend(word.length + place.cwd.length + known.length);
    if (NO_FILE.test(word)) return known;
    return known + noted(CONTENT, this.#opened.push(this.#touch("read", word, place, access)) - 1);
  }

  /** Notes that `text` reaches the agent or another machine, and with it each file that it was made from. */
  show(text: string): void {
    for (const read of this.#sourcesOf(text)) {
      this.paths.add(read);
      if (read.recursive && !read.pattern.includes(DEEP)) {
        this.paths.add({ ...read, pattern: normalize(`${read.pattern}/${UNKNOWN}`) });
      }
    }
  }

  write(word: string, place: WorkingFolder, access: Access = {}): void {
    this.startWrite(word, place, access)(access.content);
  }

  /** Opens a file for writing before its text is known, as a redirection does. The result takes the text. */
  startWrite(word: string, place: WorkingFolder, access: Access): (content: string | undefined) => void {
    if (TERMINAL.test(word)) return (content) => this.show(content ?? "");
    if (word === "" || NO_FILE.test(word)) return () => {};
    const touch = this.#touch("write", word, place, access);
    const path = normalize(touch.pattern);
    const isMissing = !access.change && this.flow.known?.includes(path);
    const effects = this.paths.add({ ...touch, change: isMissing ? "create" : (access.change ?? "overwrite") });

    return (content) => {
      this.budget.spend((content?.length ?? 0) * (effects.length + 1));
      // After a change that says nothing of the text, such as `chmod`, the old text is the best guess.
      const kept = access.change === "append" || content === undefined ? (this.#written.get(path) ?? "") : "";
      this.#written.set(path, kept + (content ?? (kept && access.change === "metadata" ? "" : UNKNOWN)));
      const text = display(content ?? UNKNOWN);
      const from = this.#sourcesOf(content ?? "").flatMap((read) => this.paths.expand(read.pattern));
      for (const effect of effects) {
        if (text === "" || /[^…\n]/.test(text)) effect.content = text;
        if (access.replaced !== undefined) effect.replaced = display(access.replaced);
        if (from.length > 0) effect.from ??= from.map((source) => display(normalize(source)));
      }
    };
  }

  /** A write by a tool. Its text is not a command, so no limit applies. */
  writeText(word: string, place: WorkingFolder, { content, replaced, ...access }: Access): void {
    for (const effect of this.paths.add(this.#touch("write", word, place, access))) {
      if (content !== undefined) effect.content = content;
      if (replaced !== undefined) effect.replaced = replaced;
    }
  }

  delete(word: string, place: WorkingFolder, access: Access = {}): void {
    if (word === "") return;
    const touch = this.#touch("delete", word, place, access);
    const change = touch.filter?.empty ? "prune" : (access.change ?? "remove");
    const slash = word.endsWith("/") && !touch.pattern.endsWith("/") ? "/" : "";
    const recursive = change !== "prune" && (access.recursive || (change === "remove" && touch.pattern.includes(DEEP)));
    const ifEmpty = change === "remove" ? locateIfEmpty(word, place) : undefined;
    this.paths.add({ ...touch, pattern: touch.pattern + slash, change, recursive }, ifEmpty);
  }

  /** With `keeps`, a file at the target is left alone. */
  copy(source: string, target: string, place: WorkingFolder, recursive: boolean, keeps = false): void {
    const content = this.open(source, place, { recursive });
    // `jq … a > b && mv b a` edits a.
    const change = keeps ? "create" : this.isMadeFrom(content, target, place) ? "edit" : undefined;
    this.write(target, place, { recursive, content, change, from: locate(source, place) });
  }

  move(source: string, target: string, place: WorkingFolder, keeps = false): void {
    this.copy(source, target, place, true, keeps);
    this.delete(source, place, { change: "move" });
    // What a folder contains changes its place too.
    this.write(source, place, { recursive: true, verbatim: true, change: "move" });
  }

  fetch(url: string): void {
    this.effects.push({ kind: "fetch", url: display(url) });
  }

  writtenTo(word: string, place: WorkingFolder): string | undefined {
    if (this.#written.size === 0) return undefined;
    return this.#written.get(NO_FILE.test(word) ? word : normalize(locate(word, place)));
  }

  /** Whether `text` was made from what is in this file, so that putting it there is an edit. */
  isMadeFrom(text: string, word: string, place: WorkingFolder): boolean {
    const path = normalize(locate(word, place));
    return this.#sourcesOf(text).some((read) => !read.verbatim && normalize(read.pattern) === path);
  }

  /** What is left of `text` when each line is cut off at its first `=`. Of an env file, that is only names. */
  withoutValues(text: string): string {
    return withoutContents(text, (index) => {
      const { pattern = "", remote } = this.#opened[index] ?? {};
      const isEnvFile = !remote && isLiteral(pattern) && /\.env(?:\.[^/]*)?$/.test(pattern);
      const lines = isEnvFile ? this.lookups.read(normalize(pattern))?.split("\n") : undefined;
      // The later lines of a long value would be printed whole.
      return lines?.every((line) => ENV_LINE.test(line.trim())) ?? false;
    });
  }

  /** A file name from which `text` can be read, as `<(…)` gives. */
  pipe(text: string): string {
    const name = `/dev/fd/${63 + this.#written.size}`;
    this.#written.set(name, text);
    return name;
  }

  #sourcesOf(text: string): Touch[] {
    return noteIndexes(CONTENT, text).flatMap((index) => this.#opened[index] ?? []);
  }

  #touch(kind: Touch["kind"], word: string, place: WorkingFolder, access: Access): Touch {
    const { recursive, verbatim, change, from } = access;
    const filter = this.filters[noteIndexes(FILTER, word)[0] ?? -1];
    const pattern = locate(word, place);
    const selected = hasWildcard(pattern);
    return { kind, pattern, recursive, verbatim, change, from, filter, selected, remote: place.remote, run: this.run };
  }
}
