import { abbreviated, type Option, optionsOf } from "./options.ts";
import { findProgram, type Program } from "./program.ts";

/** A program's words, sorted into subcommands, flags, their values and operands. */
export class Arguments {
  /** The entry of the innermost subcommand. */
  program: Program;
  readonly flags = new Set<string>();
  /** Subcommands, then `rest`. */
  readonly operands: string[] = [];
  readonly doubtful: number[] = [];
  /** The operands of the innermost subcommand. */
  readonly rest: string[];
  /** The operands after `--`. */
  readonly afterDashes: readonly string[] = [];
  readonly #values = new Map<string, string[]>();
  readonly #argv: readonly string[];
  #next = 1;
  /** The entries whose options apply, innermost first. */
  #levels: Program[];
  #style: Program["style"];

  constructor(argv: readonly string[], program: Program) {
    this.#argv = argv;
    this.program = program;
    this.#levels = [program];
    this.#style = program.style;
    let subcommands = 0;
    let mayBeValue = false;

    while (this.#next < argv.length) {
      const word = argv[this.#next++] ?? "";
      const count = this.operands.length - subcommands;
      if (word === "--") {
        this.flags.add(word);
        this.afterDashes = argv.slice(this.#next);
        break;
      }
      if (word.length > 1 && word.startsWith("-")) {
        mayBeValue = !this.#readFlags(word);
        continue;
      }
      if (mayBeValue || program.tasks || word.includes("=")) this.doubtful.push(this.operands.length);
      mayBeValue = false;
      this.operands.push(word);
      if (count === 0 && this.#descend(word)) subcommands++;
      else if (count === this.program.own) break;
    }
    this.operands = this.operands.concat(argv.slice(this.#next));
    this.rest = this.operands.slice(subcommands);
  }

  has(...flags: string[]): boolean {
    return flags.some((flag) => this.flags.has(flag));
  }

  /** The values given to an option. Those of a `separate` program stay at hand. */
  all(flag: string): readonly string[] {
    return this.#values.get(flag) ?? [];
  }

  last(flag: string): string | undefined {
    return this.all(flag).at(-1);
  }

  /** Adds flags that the other words amount to. */
  imply(...flags: string[]): void {
    for (const flag of flags) for (const spelling of this.#find(flag)?.spellings ?? [flag]) this.flags.add(spelling);
  }

  #descend(word: string): boolean {
    const { subcommands, separate } = this.program;
    const inner = subcommands && (findProgram(subcommands, word) ?? findProgram(subcommands, "*"));
    if (!inner) return false;
    if (separate) for (const flag of this.flags) if (flag !== "--help") this.flags.delete(flag);
    this.#levels = separate ? [inner] : [inner, ...this.#levels];
    this.program = inner;
    return true;
  }

  /** Reads a word that starts with a dash, and says whether it is sure that the next word is not its value. */
  #readFlags(word: string): boolean {
    if (word.startsWith("--") || (this.#style === "go" && word.length > 2)) return this.#readLong(word);
    this.flags.add(word);
    // `kill -19` is not `-1 -9`.
    if (word.length > 2 && Number.isInteger(Number(word))) return true;
    // For a program that we do not know, `-name=value` is more likely one option than a cluster.
    if (!this.program.options && word.includes("=")) return this.#readLong(word);
    for (let at = 1; at < word.length; at++) {
      const flag = `-${word.charAt(at)}`;
      const option = this.#find(flag);
      this.#add(
        option ?? { spellings: [flag], takes: "" },
        option?.takes ? word.slice(at + 1).replace(/^=(?=.)/, "") || undefined : undefined,
      );
      if (option?.takes || (option && at === word.length - 1)) return true;
    }
    return false;
  }

  #readLong(word: string): boolean {
    const equals = word.indexOf("=");
    const written = equals < 0 ? word : word.slice(0, equals);
    const value = equals < 0 ? undefined : word.slice(equals + 1);
    const name = written.startsWith("--") ? written : `-${written}`;
    const option = this.#find(name) ?? (this.#style === "gnu" ? abbreviated(this.program, name) : undefined);
    if (!option && name.startsWith("--no-")) {
      for (const spelling of this.#find(`--${name.slice(5)}`)?.spellings ?? []) this.flags.delete(spelling);
    }
    const spellings = [...(option?.spellings ?? []), name, written, ...(this.#style === "go" ? [name.slice(1)] : [])];
    this.#add({ spellings: [...new Set(spellings)], takes: option?.takes ?? "" }, value);
    return option !== undefined || value !== undefined;
  }

  #add({ spellings, takes }: Option, attached: string | undefined): void {
    const value = attached ?? (takes.startsWith("=") ? this.#argv[this.#next++] : undefined);
    const values = takes === "==" ? [this.#argv[this.#next++] ?? ""] : value === undefined ? [] : [value];
    const isOff = !takes.startsWith("=") && (value === "false" || value === "none");
    for (const spelling of spellings) {
      if (!isOff) this.flags.add(spelling);
      for (const one of values) {
        this.flags.add(`${spelling}=${one}`);
        if (!this.#values.get(spelling)?.push(one)) this.#values.set(spelling, [one]);
      }
    }
  }

  #find(flag: string): Option | undefined {
    for (const level of this.#levels) {
      const option = optionsOf(level).get(flag);
      if (option) return option;
    }
    return undefined;
  }
}
