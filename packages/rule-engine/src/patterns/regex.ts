import { parseRegex } from "./parse.ts";
import { anywhere, compile, type Program } from "./program.ts";
import { type Budget, run, spend } from "./run.ts";
import { literalsOf, sizeOf, type Tree } from "./tree.ts";

const STEPS_TO_COMPILE = 20;
const LONG_TEXT = 1000;

/** The text of each group, by number and by name. `0` is the whole match. */
export type Captures = ReadonlyMap<string, string>;

/** A pattern that runs in linear time. */
export class Regex {
  private readonly tree: Tree;
  private readonly groups: readonly (string | undefined)[];
  private whole: Program | undefined;
  private part: Program | undefined;

  constructor(source: string, change = (tree: Tree) => tree) {
    const { tree, groups } = parseRegex(source);
    this.tree = change(tree);
    this.groups = groups;
  }

  /** The text that every match of the whole starts with. */
  get prefix(): string {
    let prefix = "";
    for (const item of this.tree.kind === "sequence" ? this.tree.items : []) {
      if (item.kind === "text") prefix += item.text;
      else if (item.kind !== "anchor") break;
    }
    return prefix;
  }

  matchWhole(text: string, budget: Budget): Captures | undefined {
    if (this.lacksLiteral(text, budget)) return undefined;
    this.whole ??= this.compile(false, budget);
    const slots = run(this.whole, text, budget, (end) => end === text.length);
    return slots && this.captures(text, slots);
  }

  search(text: string, budget: Budget): Captures | undefined {
    for (const { captures } of this.searchAll(text, budget)) return captures;
    return undefined;
  }

  /** Each match in turn. The search goes on from the end of a match's first line, so that a `.*` hides no later one. */
  *searchAll(text: string, budget: Budget): Generator<{ start: number; captures: Captures }> {
    if (this.lacksLiteral(text, budget)) return;
    this.part ??= this.compile(true, budget);
    for (let from = 0; from <= text.length; ) {
      const slots = run(this.part, text, budget, () => true, from);
      if (!slots) return;
      const [start = 0, end = 0] = slots;
      yield { start, captures: this.captures(text, slots) };
      from = start + Math.max(1, text.slice(start, end).search(/\n|$/));
    }
  }

  /** The platform's own search rules a long text out far sooner than running the pattern does. */
  private lacksLiteral(text: string, budget: Budget): boolean {
    if (text.length < LONG_TEXT) return false;
    const upper = text.toUpperCase();
    const contains = (literal: string) => {
      spend(budget, text.length >>> 5);
      return upper.includes(literal.toUpperCase());
    };
    return !literalsOf(this.tree).some(contains);
  }

  private compile(startsAnywhere: boolean, budget: Budget): Program {
    spend(budget, sizeOf(this.tree) * STEPS_TO_COMPILE);
    const group: Tree = { kind: "group", index: 0, item: this.tree };
    return compile(startsAnywhere ? anywhere(group) : group);
  }

  private captures(text: string, slots: number[]): Captures {
    const captures = new Map<string, string>();
    for (const [index, name] of [undefined, ...this.groups].entries()) {
      const captured = text.slice(slots[index * 2] ?? 0, slots[index * 2 + 1] ?? 0);
      captures.set(String(index), captured);
      if (name) captures.set(name, captured);
    }
    return captures;
  }
}
