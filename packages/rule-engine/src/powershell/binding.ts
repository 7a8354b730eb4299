import { GAP } from "../effects/placeholders.ts";
import { lines } from "../programs/builtins.ts";
import type { Process } from "../programs/process.ts";
import type { Shell, Stdin } from "../programs/shell.ts";
import type { Block } from "./syntax.ts";
import { itemsOf, toPath, withWildcards } from "./values.ts";

/** An argument after evaluation. */
export interface Given {
  readonly parameter?: string | undefined;
  readonly value?: string | Block | undefined;
}

/** What a cmdlet takes, and what it does with that. */
export interface Cmdlet {
  /** Its aliases, with spaces between them. */
  readonly aliases?: string;
  /**
   * Its parameters, with spaces between them and `|` before an alias. After the name, `=` means that it takes a value,
   * and `@` that the value may also be given by position. Parameters that change nothing here can be left out.
   */
  readonly parameters: string;
  /** Records its effects, and gives what it prints. */
  run(bound: Bound, proc: Process): string | undefined;
}

const COMMON =
  "ErrorAction|ea= WarningAction|wa= InformationAction= ProgressAction= ErrorVariable|ev= OutVariable|ov= Encoding= Credential= Verbose WhatIf|wi Confirm|cf";

/** A command's arguments, by the names of its parameters. */
export class Bound {
  /** The arguments with each parameter under its full name. */
  readonly words: string[] = [];
  /** Whether every argument found exactly one parameter. */
  isExact = true;
  /** Follows a script block, in which `$_` is the item. */
  readonly follow: (block: Block, shell: Shell, item?: string) => string;
  readonly #values = new Map<string, (string | Block)[]>();
  readonly #shell: Shell;

  constructor(parameters: string, args: readonly Given[], shell: Shell, follow: Bound["follow"]) {
    this.#shell = shell;
    this.follow = follow;
    const own = declarations(parameters);
    const positional: (string | Block)[] = [];
    for (let at = 0; at < args.length; at++) {
      const { parameter, value } = args[at] ?? {};
      const found = parameter ? this.#find(parameter.slice(1).toLowerCase(), own) : undefined;
      const takesNext = found?.takes && value === undefined && !args[at + 1]?.parameter;
      const given = takesNext ? args[++at]?.value : value;
      if (parameter) this.words.push(found ? `-${found.name}` : parameter);
      if (given !== undefined)
        this.words.push(...(typeof given === "string" ? itemsOf(given, shell) : [`{${given.source}}`]));
      if (found && (found.takes || given !== "False")) this.#add(found.name, given ?? "True");
      else if (!parameter && given !== undefined) positional.push(given);
    }
    const free = own.filter(({ name, takes }) => takes === "@" && !this.has(name, `Literal${name}`));
    if (positional.length > free.length) this.isExact = false;
    for (const [index, value] of positional.entries()) this.#add((free[index] ?? free.at(-1))?.name ?? "", value);
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.#values.has(name));
  }

  value(name: string): string | undefined {
    return this.#values
      .get(name)
      ?.filter((value) => typeof value === "string")
      .join(GAP);
  }

  items(name: string): string[] {
    return itemsOf(this.value(name) ?? "", this.#shell);
  }

  blocks(name: string): Block[] {
    return this.#values.get(name)?.filter((value) => typeof value !== "string") ?? [];
  }

  /** The paths in a parameter that knows no wildcards. */
  literal(name: string): string[] {
    return this.items(name).flatMap((item) => toPath(item, this.#shell));
  }

  /** The paths in `-Path` and `-LiteralPath`, or else those that are piped in. */
  paths(piped?: Stdin): string[] {
    const shell = this.#shell;
    if (!this.has("Path", "LiteralPath"))
      return piped === undefined
        ? []
        : lines(piped)
            .flatMap((line) => itemsOf(line, shell))
            .flatMap((item) => toPath(item, shell));
    const named = this.literal("Path").map((path) => withWildcards(path, shell, this.has("Force")));
    return [...named, ...this.literal("LiteralPath")];
  }

  #add(name: string, value: string | Block): void {
    if (!this.#values.get(name)?.push(value)) this.#values.set(name, [value]);
  }

  /** Any start of a name will do. */
  #find(written: string, own: readonly Declaration[]): Declaration | undefined {
    const all = [...own, ...declarations(COMMON)];
    const exact = all.find(({ spellings }) => spellings.includes(written));
    const starts = exact ? [exact] : all.filter(({ spellings }) => spellings[0]?.startsWith(written));
    if (starts.length !== 1) this.isExact = false;
    return starts[0];
  }
}

interface Declaration {
  readonly name: string;
  readonly spellings: readonly string[];
  readonly takes: string;
}

function declarations(parameters: string): Declaration[] {
  return Array.from(parameters.matchAll(/((\w+)[\w|]*)([=@]?)/g), ([, spellings = "", name = "", takes = ""]) => ({
    name,
    spellings: spellings.toLowerCase().split("|"),
    takes,
  }));
}
