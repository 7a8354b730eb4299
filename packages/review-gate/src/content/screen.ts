import type { Context } from "../context.ts";
import { encryptedFiles } from "../git/disguised.ts";
import { realPath } from "../paths.ts";
import { maskSecrets } from "../privacy/mask.ts";
import { isSecretsFile } from "../privacy/secrets-file.ts";
import { mutate, type Print } from "../state.ts";
import { type Content, hashLine, readContent } from "./content.ts";

const WITHHELD = "[withheld]";
/** Shorter lines, such as a closing brace, say nothing of where they came from. */
const MIN_LINE_LENGTH = 6;
/** Two files seldom share a line this long by chance. */
const TELLING_LINE_LENGTH = 40;
const MAX_STORED_LINES = 200;
const MAX_STORED_PRINTS = 50;
/** What a line gains when it is commented out, exported, numbered or put in a patch. */
const LINE_PREFIX = /^(?:\s*\d+[\t:])?[\s#/*>+-]*(?:export |ENV )?/;
const USUAL_PASSWORD = /^(?:password|postgres|postgresql|changeme|localhost|rabbitmq|development)$/i;
const SECRET_ASSIGNMENT =
  /(?:key|token|secret|pass|pwd|credential|auth)\w{0,40}["']?[ \t]*[=:][ \t]*["']?([^\s"',]{8,})/gi;

/** Everything that is sent or stored passes through here. It knows withheld files by content as well as by name. */
export class Screen {
  readonly #context: Context;
  /** Absent if git could not list them, and then any file may be one. */
  readonly #encrypted: Set<string> | undefined;
  readonly #prints = new Map<string, Print>();
  readonly #printsByLine = new Map<number, Print[]>();
  readonly #values = new Set<string>();
  /** Values that are struck only where they are a whole string. */
  readonly #literals = new Set<string>();
  /** The withheld texts that were learnt from files. */
  readonly texts: string[] = [];

  private constructor(context: Context, encrypted: Set<string> | undefined) {
    this.#context = context;
    this.#encrypted = encrypted;
  }

  /** Starts from the withheld files that were remembered, since they may have been moved or deleted by now. */
  static async open(context: Context): Promise<Screen> {
    const screen = new Screen(context, await encryptedFiles(context.root).catch(() => undefined));
    for (const print of (await context.withheld.get()).prints) {
      if (await screen.withholds(print.path)) screen.#add(print);
    }
    return screen;
  }

  async withholds(path: string): Promise<boolean> {
    return !this.#encrypted || this.#encrypted.has(path) || isWithheld(this.#context, path);
  }

  async withheldAmong(paths: Iterable<string>): Promise<string[]> {
    const withheld: string[] = [];
    for (const path of paths) if (await this.withholds(path)) withheld.push(path);
    return withheld;
  }

  /** Learns a withheld file, so that its copies are withheld too. */
  learn(path: string, { text, version }: Content = readContent(realPath(path))): Print[] {
    if (!text.trim()) return [];
    const print = { path, version, lines: [...new Set(lineHashes(text))] };
    this.#add(print);
    this.texts.push(text);
    if (!isSecretsFile(path)) return [print];
    for (const [assignment, value = ""] of text.matchAll(SECRET_ASSIGNMENT)) {
      if (/\d/.test(value) || value.length >= 16) this.#values.add(value);
      // A plain word may also be a name in ordinary code.
      else if (/^(?:pass|pwd|secret)/i.test(assignment) && !USUAL_PASSWORD.test(value)) this.#literals.add(value);
    }
    return [print];
  }

  async remember(prints: Print[]): Promise<void> {
    if (prints.length === 0) return;
    await mutate(this.#context.withheld, (stored) => {
      const known = new Set(stored.prints.map(({ version }) => version));
      const added = prints
        .filter(({ version }) => !known.has(version))
        .map((print) => ({ ...print, lines: print.lines.slice(0, MAX_STORED_LINES) }));
      // A folder of withheld data must not push out the secrets files.
      const rank = ({ path }: Print) => Number(isSecretsFile(path));
      stored.prints = [...stored.prints, ...added].sort((a, b) => rank(a) - rank(b)).slice(-MAX_STORED_PRINTS);
    });
  }

  isCopy({ text, version }: Content): boolean {
    if (this.#prints.size === 0) return false;
    const { shared, size } = this.#overlap(text);
    const mostly = ([{ lines }, count]: [Print, number]) =>
      count >= 0.8 * size || (lines.length >= MAX_STORED_LINES && count >= 0.8 * lines.length);
    return this.#prints.has(version) || [...shared].some(mostly);
  }

  clean = (content: Content): Content => ({ ...content, text: this.isCopy(content) ? "" : this.text(content.text) });

  /** Strikes out what came from a withheld file, and masks secrets. */
  text(text: string): string {
    const { shared, size } = this.#overlap(text);
    // Source files share lines by chance, so their short ones are struck only when many come together.
    const quoted = [...shared].filter(
      ([{ path, lines }, count]) => isSecretsFile(path) || 2 * count >= Math.min(size, lines.length),
    );
    const struck = new Set(quoted.flatMap(([{ lines }]) => lines));
    const isStruck = (line: string) =>
      line.length < TELLING_LINE_LENGTH ? struck.has(hashLine(line)) : this.#printsByLine.has(hashLine(line));
    let result = maskSecrets(
      shared.size === 0 ? text : text.replace(/.+/g, (line) => (isStruck(bare(line)) ? WITHHELD : line)),
    );
    for (const value of this.#values) result = result.replaceAll(value, WITHHELD);
    if (this.#literals.size === 0) return result;
    return result.replace(/(?<=["'`])[^\s"'`]{8,15}(?=["'`])/g, (word) => (this.#literals.has(word) ? WITHHELD : word));
  }

  #add(print: Print): void {
    if ((this.#prints.get(print.version)?.lines.length ?? -1) >= print.lines.length) return;
    this.#prints.set(print.version, print);
    for (const line of print.lines) {
      const prints = this.#printsByLine.get(line);
      if (prints) prints.push(print);
      else this.#printsByLine.set(line, [print]);
    }
  }

  #overlap(text: string): { shared: Map<Print, number>; size: number } {
    const shared = new Map<Print, number>();
    const lines = new Set(this.#prints.size === 0 ? [] : lineHashes(text));
    for (const line of lines) {
      for (const print of this.#printsByLine.get(line) ?? []) shared.set(print, (shared.get(print) ?? 0) + 1);
    }
    return { shared, size: lines.size };
  }
}

export async function isWithheld({ mayBeSent }: Context, path: string): Promise<boolean> {
  try {
    return isSecretsFile(path) || !(await (mayBeSent?.(path) ?? true));
  } catch {
    return true;
  }
}

const lineHashes = (text: string): number[] =>
  (text.match(/.+/g) ?? [])
    .map(bare)
    .filter((line) => line.length >= MIN_LINE_LENGTH)
    .map(hashLine);

const bare = (line: string): string => line.replace(LINE_PREFIX, "").trimEnd();
