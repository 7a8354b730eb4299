import { basename, dirname, normalize, resolve } from "../paths/path.ts";
import type { Certainty, Effect, PathEffect, Workspace } from "./effect.ts";
import type { Facts } from "./facts.ts";
import type { Budget } from "./limits.ts";
import { expandPattern, locate, type Place } from "./locate.ts";
import {
  ANY,
  CLASS,
  CLASS_END,
  contentIndexes,
  contentMark,
  DEEP,
  display,
  isLiteral,
  STAR,
  UNKNOWN,
} from "./marks.ts";
import { NewLinks } from "./new-links.ts";

export interface Access {
  readonly recursive?: boolean;
  readonly content?: string;
  readonly append?: boolean;
  /** The path is taken as written, since the program does not follow links. */
  readonly verbatim?: boolean;
}

const TERMINAL = /^\/(?:dev\/(?:stdout|stderr|tty|fd\/[12])|proc\/self\/fd\/[12])$/;
const NO_FILE = /^\/dev\/(?:null|zero|u?random|stdin|fd\/\d+)$/;
/** The end of `folder/*`, of `folder/.*` and `folder/.[!.]*`, and of a `find` without a filter. */
const EVERYTHING = new RegExp(`(?:/${DEEP})?/[${STAR}${ANY}]$|/${DEEP}$|/\\.(?:${CLASS}[!^]\\.${CLASS_END})?${STAR}$`);
/** No system opens a longer path. */
const MAX_PATH = 4096;

/** Collects the effects of one call. */
export class Recorder {
  readonly effects: Effect[] = [];
  incomplete: string | undefined;
  readonly workspace: Workspace;
  readonly facts: Facts;
  readonly budget: Budget;
  readonly newLinks: NewLinks;
  /** What the call has put into files so far. */
  readonly #written = new Map<string, string>();
  /** Files that were opened. Each becomes a read when its content is shown. */
  readonly #opened: ((() => void) | undefined)[] = [];
  readonly #seen = new Set<string>();
  readonly #links: (() => Promise<void>)[] = [];

  constructor(workspace: Workspace, facts: Facts, budget: Budget) {
    this.workspace = workspace;
    this.facts = facts;
    this.budget = budget;
    this.newLinks = new NewLinks(budget);
  }

  /** Opens a file, and gives text that stands for its content. */
  open(word: string, place: Place, access: Access = {}): string {
    if (word === "") return "";
    const path = locate(word, place);
    const known = this.writtenTo(word, place) ?? "";
    this.budget.spend(path.length + known.length);
    if (NO_FILE.test(word)) return known;
    const index = this.#opened.push(() => {
      this.#touch("read", path, access);
      if (access.recursive && !path.includes(DEEP)) this.#touch("read", locate(`${word}/${UNKNOWN}`, place), access);
    });
    return known + contentMark(index - 1);
  }

  /** Notes that `text` reaches the agent or the network, and with it each file that it was made from. */
  show(text: string): void {
    for (const index of contentIndexes(text)) {
      this.#opened[index]?.();
      this.#opened[index] = undefined;
    }
  }

  write(word: string, place: Place, access: Access = {}): void {
    const { content = UNKNOWN } = access;
    this.budget.spend(content.length);
    if (TERMINAL.test(word)) this.show(content);
    else if (word !== "" && !NO_FILE.test(word)) {
      const path = locate(word, place);
      // After a change that says nothing of the text, such as `chmod`, the old text is the best guess.
      const kept = access.append || access.content === undefined ? (this.writtenTo(word, place) ?? "") : "";
      this.#written.set(normalize(path), kept + content);
      this.#touch("write", path, access);
    }
  }

  /** A write by a tool. Its text is not a command, so no limit applies. */
  replace(word: string, content: string | undefined): void {
    if (word !== "") this.#touch("write", locate(word, this.workspace), { content });
  }

  delete(word: string, place: Place, access: Access = {}): void {
    if (word === "") return;
    const path = locate(word, place);
    const recursive = access.recursive || path.includes(DEEP);
    if (recursive && EVERYTHING.test(path)) this.#touch("delete", path.replace(EVERYTHING, "/"), { recursive }, true);
    else this.#touch("delete", word.endsWith("/") && !path.endsWith("/") ? `${path}/` : path, { ...access, recursive });
  }

  fetch(url: string): void {
    this.effects.push({ kind: "fetch", url: display(url) });
  }

  writtenTo(word: string, place: Place): string | undefined {
    if (this.#written.size === 0) return undefined;
    return this.#written.get(NO_FILE.test(word) ? word : normalize(locate(word, place)));
  }

  /** A file name from which `text` can be read, as `<(…)` gives. */
  pipe(text: string): string {
    const name = `/dev/fd/${63 + this.#written.size}`;
    this.#written.set(name, text);
    return name;
  }

  /** Fills in the real path of each effect. */
  async resolveLinks(): Promise<void> {
    await Promise.all(this.#links.map((follow) => follow()));
  }

  #touch(kind: PathEffect["kind"], pattern: string, access: Access, contents = false): void {
    const { recursive = false, verbatim } = access;
    const content = access.content === undefined ? "…" : display(access.content);
    const isWritten = content === "" || /[^…\n]/.test(content);
    const keepsLink = kind === "delete" && !/\/\.{0,2}$/.test(pattern);
    this.budget.spend(pattern.length);

    for (const found of expandPattern(pattern, this)) {
      const reached = this.newLinks.follow(found, keepsLink);
      if (keepsLink) this.newLinks.remove(found);
      const key = `${kind} ${recursive} ${contents} ${found} ${reached}`;
      if (this.#seen.has(key) && !isWritten) continue;
      this.#seen.add(key);
      const path = display(normalize(found));
      const effect = {
        kind,
        path,
        real: path,
        certainty: certaintyOf(normalize(found)),
        recursive,
        ...(contents && { contents }),
        ...(isWritten && { content }),
      };
      this.effects.push(effect);
      if (verbatim || reached.startsWith(UNKNOWN) || reached.length > MAX_PATH) continue;
      this.#links.push(async () => {
        effect.real = await this.#realPath(reached, keepsLink);
      });
    }
  }

  async #realPath(path: string, keepsLink: boolean): Promise<string> {
    const unknown = path.indexOf(UNKNOWN);
    if (unknown < 0 && !keepsLink) return this.facts.realPath(path);
    const folder = unknown < 0 ? dirname(path) : dirname(path.slice(0, unknown + 1));
    const rest = unknown < 0 ? basename(path) : path.slice(folder.length);
    return display(resolve(await this.facts.realPath(folder), `./${rest}`));
  }
}

function certaintyOf(path: string): Certainty {
  if (isLiteral(path)) return "exact";
  if (!path.startsWith(UNKNOWN)) return "under";
  return /^[…/]+$/.test(display(path)) ? "unknown" : "name";
}
