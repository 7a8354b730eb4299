import { isSecretsFile, type KnownSecrets, maskSecrets } from "@reflexkit/secrets";
import { type Content, readContent, realPath } from "@reflexkit/worktree";
import type { Context } from "../context.ts";
import { knownSecretsOf } from "../privacy/known-secrets.ts";
import { WithheldValues } from "../privacy/withheld-values.ts";
import { stored } from "../stored.ts";
import { encryptedFiles } from "./encrypted.ts";
import { hashLine, untagged } from "./lines.ts";

const WITHHELD = "[withheld]";
/** Shorter lines, such as a closing brace, say nothing of where they came from. */
const MIN_LINE_LENGTH = 6;
/** Two files seldom share a line this long by chance. */
const TELLING_LINE_LENGTH = 40;
const MAX_VALUE_CHARS = 500_000;
const MAX_STORED_LINES = 200;
const MAX_STORED_FINGERPRINTS = 50;
/** What a line gains when it is commented out, exported, numbered or put in a patch. */
const LINE_PREFIX = /^(?:\s*\d+[\t:])?[\s#/*>+-]*(?:export |ENV )?/;

/** The hashes by which a withheld file's copies and lines are recognised. */
interface Fingerprint {
  path: string;
  version: string;
  lines: number[];
}

const fingerprintsOf = ({ shared }: Context) => stored<{ prints: Fingerprint[] }>(shared, "withheld", { prints: [] });

/** Everything that is sent or stored passes through here. It knows withheld files by content as well as by name. */
export class Redactor {
  readonly #context: Context;
  readonly #known: KnownSecrets;
  readonly #isEncrypted = encryptedFiles();
  readonly #byVersion = new Map<string, Fingerprint>();
  readonly #byLine = new Map<number, Fingerprint[]>();
  /** The withheld texts that were learnt from files. */
  readonly #texts: string[] = [];

  private constructor(context: Context, known: KnownSecrets) {
    this.#context = context;
    this.#known = known;
  }

  /** Starts from the withheld files that were remembered, since they may have been moved or deleted by now. */
  static async open(context: Context): Promise<Redactor> {
    const [known, { prints }] = await Promise.all([knownSecretsOf(context.root), fingerprintsOf(context).get()]);
    const redactor = new Redactor(context, known);
    for (const fingerprint of prints) if (await redactor.withholds(fingerprint.path)) redactor.#add(fingerprint);
    return redactor;
  }

  async withholds(path: string): Promise<boolean> {
    try {
      return (
        isSecretsFile(path) || !(await (this.#context.mayBeSent?.(path) ?? true)) || (await this.#isEncrypted(path))
      );
    } catch {
      return true;
    }
  }

  async withheldAmong(paths: Iterable<string>): Promise<string[]> {
    const withheld: string[] = [];
    for (const path of paths) if (await this.withholds(path)) withheld.push(path);
    return withheld;
  }

  /** Learns a withheld file, so that its copies are withheld too. */
  learn(path: string, { text, version }: Content = readContent(realPath(path))): Fingerprint[] {
    if (!text.trim()) return [];
    const fingerprint = { path, version, lines: [...new Set(lineHashes(text))] };
    this.#add(fingerprint);
    this.#texts.push(text);
    if (isSecretsFile(path)) this.#known.addFile(path, text);
    return [fingerprint];
  }

  /** Keeps what was learnt for later processes. */
  async remember(learnt: Fingerprint[]): Promise<void> {
    if (learnt.length === 0) return;
    await fingerprintsOf(this.#context).update(({ prints }) => {
      const known = new Set(prints.map(({ version }) => version));
      const added = learnt
        .filter(({ version }) => !known.has(version))
        .map((fingerprint) => ({ ...fingerprint, lines: fingerprint.lines.slice(0, MAX_STORED_LINES) }));
      // A folder of withheld data must not push out the secrets files.
      const rank = ({ path }: Fingerprint) => Number(isSecretsFile(path));
      return { prints: [...prints, ...added].sort((a, b) => rank(a) - rank(b)).slice(-MAX_STORED_FINGERPRINTS) };
    });
  }

  /** Whether the content is, or mostly consists of, a withheld file. */
  isCopy({ text, version }: Content): boolean {
    const { shared, size } = this.#overlap(text);
    const mostly = ([{ lines }, count]: [Fingerprint, number]) =>
      count >= 0.8 * size || (lines.length >= MAX_STORED_LINES && count >= 0.8 * lines.length);
    return this.#byVersion.has(version) || [...shared].some(mostly);
  }

  /** Each line of a file as it may be shown. */
  lines(content: Content): string[] {
    const text = untagged(content.text);
    return (this.isCopy(content) ? text.replace(/.+/g, WITHHELD) : this.mask(text)).split("\n");
  }

  /** Strikes out the lines that came from a withheld file, and masks secrets. The text keeps its number of lines. */
  mask = (text: string): string => {
    const { shared, size } = this.#overlap(text);
    // Source files share lines by chance, so their short ones are struck only when many come together.
    const quoted = [...shared].filter(
      ([{ path, lines }, count]) => isSecretsFile(path) || 2 * count >= Math.min(size, lines.length),
    );
    const struck = new Set(quoted.flatMap(([{ lines }]) => lines));
    const isStruck = (line: string) =>
      line.length < TELLING_LINE_LENGTH ? struck.has(hashLine(line)) : this.#byLine.has(hashLine(line));
    const rest = shared.size === 0 ? text : text.replace(/.+/g, (line) => (isStruck(bare(line)) ? WITHHELD : line));
    return maskSecrets(rest, { known: this.#known });
  };

  /**
   * Gives a mask that also takes out every value of the withheld files learnt so far. Prose and output quote values
   * rather than lines, and unlike code can bear losing a word too many.
   */
  proseMask(): (text: string) => string {
    const values = new WithheldValues();
    let room = MAX_VALUE_CHARS;
    for (const text of this.#texts.toSorted((a, b) => a.length - b.length)) {
      values.addContent(text.slice(0, room));
      room = Math.max(room - text.length, 0);
    }
    return (text) => values.mask(this.mask(text));
  }

  #add(fingerprint: Fingerprint): void {
    if ((this.#byVersion.get(fingerprint.version)?.lines.length ?? -1) >= fingerprint.lines.length) return;
    this.#byVersion.set(fingerprint.version, fingerprint);
    for (const line of fingerprint.lines) {
      const others = this.#byLine.get(line);
      if (others) others.push(fingerprint);
      else this.#byLine.set(line, [fingerprint]);
    }
  }

  #overlap(text: string): { shared: Map<Fingerprint, number>; size: number } {
    const shared = new Map<Fingerprint, number>();
    const lines = new Set(this.#byVersion.size === 0 ? [] : lineHashes(text));
    for (const line of lines) {
      for (const fingerprint of this.#byLine.get(line) ?? [])
        shared.set(fingerprint, (shared.get(fingerprint) ?? 0) + 1);
    }
    return { shared, size: lines.size };
  }
}

const lineHashes = (text: string): number[] =>
  (text.match(/.+/g) ?? [])
    .map(bare)
    .filter((line) => line.length >= MIN_LINE_LENGTH)
    .map(hashLine);

const bare = (line: string): string => line.replace(LINE_PREFIX, "").trimEnd();
