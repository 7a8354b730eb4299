import { basename, dirname, normalize, resolve } from "../paths/path.ts";
import type { Certainty, Change, Filter, PathEffect, Remote } from "./effect.ts";
import { expandPattern, type Supposition } from "./locate.ts";
import { NewLinks } from "./new-links.ts";
import { ANY, CLASS, CLASS_END, DEEP, display, isLiteral, STAR, UNKNOWN } from "./placeholders.ts";
import type { Recorder } from "./recorder.ts";
import { toGlob } from "./selection.ts";

/** An effect while the analysis still fills it in. */
export type Draft<Type> = { -readonly [Key in keyof Type]: Type[Key] };

/** One access to the paths that a located pattern stands for. */
export interface Touch {
  readonly kind: PathEffect["kind"];
  readonly pattern: string;
  readonly recursive?: boolean | undefined;
  /** The path is taken as written, since the program does not follow links. */
  readonly verbatim?: boolean | undefined;
  readonly change?: Change | undefined;
  /** The located path that corresponds to this one in a copy. */
  readonly from?: string | undefined;
  readonly filter: Filter | undefined;
  readonly selected: boolean;
  readonly remote: Remote | undefined;
  readonly run: number | undefined;
}

/** The end of `folder/*`, of `folder/.*` and `folder/.[!.]*`, and of a `find` without a filter. */
const EVERYTHING = new RegExp(`(?:/${DEEP})?/[${STAR}${ANY}]$|/${DEEP}$|/\\.(?:${CLASS}[!^]\\.${CLASS_END})?${STAR}$`);
/** No system opens a longer path. */
const MAX_PATH = 4096;

/** Turns accesses into path effects: it expands wildcards on disk, and follows symbolic links. */
export class PathEffects {
  readonly newLinks: NewLinks;
  readonly #recorder: Recorder;
  readonly #seen = new Set<string>();
  readonly #lookups: (() => Promise<void>)[] = [];

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
    this.newLinks = new NewLinks(recorder.budget);
  }

  add(touch: Touch, ifEmpty?: Supposition): Draft<PathEffect>[] {
    const effects = this.#effectsOf(touch);
    for (const effect of effects) this.#recorder.effects.push(effect);
    if (ifEmpty && effects[0]) {
      const [other] = this.#effectsOf({ ...touch, pattern: ifEmpty.pattern }, ifEmpty.variable);
      if (other) effects[0].ifEmpty = Object.assign(other, { variable: ifEmpty.variable });
    }
    return effects;
  }

  expand(pattern: string): string[] {
    this.#recorder.budget.spend(pattern.length);
    return expandPattern(pattern, this.#recorder);
  }

  /** Fills in what only the disk can tell of each effect. */
  async lookUp(): Promise<void> {
    await Promise.all(this.#lookups.map((fill) => fill()));
  }

  #effectsOf(touch: Touch, supposition = ""): Draft<PathEffect>[] {
    const { kind, recursive = false, change, from, filter, selected, remote, run } = touch;
    const contents = kind === "delete" && recursive && EVERYTHING.test(touch.pattern);
    const pattern = contents ? touch.pattern.replace(EVERYTHING, "/") : touch.pattern;
    const keepsLink = kind === "delete" && !/\/\.{0,2}$/.test(pattern);

    return this.expand(pattern).flatMap((found) => {
      const reached = this.newLinks.follow(found, keepsLink);
      if (keepsLink) this.newLinks.remove(found);
      // Each write has its own text, and each discard its own run.
      const key = [kind, recursive, contents, change, supposition, found, reached, filter && run].join();
      if (this.#seen.has(key) && kind !== "write" && change !== "discard") return [];
      this.#seen.add(key);
      const path = display(normalize(found));
      const effect: Draft<PathEffect> = {
        kind,
        path,
        real: path,
        certainty: certaintyOf(normalize(found)),
        recursive,
        ...(contents && { contents }),
        ...(change && { change }),
        ...(from && { from: [display(normalize(from))] }),
        ...(selected && { selected }),
        ...((contents || !isLiteral(found)) && { glob: toGlob(normalize(touch.pattern)) }),
        ...(filter && { filter }),
        ...(remote && { remote }),
        ...(run !== undefined && { run }),
      };
      if (!reached.startsWith(UNKNOWN) && reached.length <= MAX_PATH) {
        this.#lookups.push(() => this.#fill(effect, reached, keepsLink, touch.verbatim));
      }
      return effect;
    });
  }

  async #fill(effect: Draft<PathEffect>, path: string, keepsLink: boolean, verbatim = false): Promise<void> {
    const { lookups } = this.#recorder;
    const isChanged = effect.kind !== "read" && isLiteral(path);
    const [real, stat] = await Promise.all([
      verbatim ? effect.path : this.#realPath(path, keepsLink),
      isChanged && lookups.statNow(normalize(path)),
    ]);
    effect.real = real;
    if (stat) effect.existing = { kind: stat.kind, size: stat.size, mtimeMs: stat.mtimeMs };
  }

  async #realPath(path: string, keepsLink: boolean): Promise<string> {
    const { lookups } = this.#recorder;
    const unknown = path.indexOf(UNKNOWN);
    if (unknown < 0 && !keepsLink) return lookups.realPath(path);
    const folder = unknown < 0 ? dirname(path) : dirname(path.slice(0, unknown + 1));
    const rest = unknown < 0 ? basename(path) : path.slice(folder.length);
    return display(resolve(await lookups.realPath(folder), `./${rest}`));
  }
}

function certaintyOf(path: string): Certainty {
  if (isLiteral(path)) return "exact";
  if (!path.startsWith(UNKNOWN)) return "under";
  return /^[…/]+$/.test(display(path)) ? "unknown" : "name";
}
