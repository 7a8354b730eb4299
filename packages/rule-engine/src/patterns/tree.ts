import type { CharacterTest } from "./characters.ts";

/** A parsed regular expression. */
export type Tree =
  | { kind: "text"; text: string; ignoreCase: boolean }
  | { kind: "character"; test: CharacterTest }
  | { kind: "anchor"; test: (text: string, position: number) => boolean }
  | { kind: "sequence"; items: Tree[] }
  | { kind: "choice"; items: Tree[] }
  | { kind: "group"; item: Tree; index: number }
  | { kind: "repeat"; item: Tree; min: number; max: number; lazy: boolean }
  | { kind: "look"; item: Tree; behind: boolean; negated: boolean };

/** A pattern that is malformed or cannot be run safely. */
export class PatternError extends Error {
  override name = "PatternError";
  readonly remedy: string;

  constructor(cause: string, remedy = "Correct the pattern. To match a special character, put a backslash before it.") {
    super(cause);
    this.remedy = remedy;
  }
}

/** The most steps that the tree compiles to. */
export function sizeOf(tree: Tree): number {
  if (tree.kind === "text") return tree.text.length;
  if ("items" in tree) return tree.items.reduce((sum, item) => sum + sizeOf(item) + 1, 0);
  if (tree.kind === "repeat") return (sizeOf(tree.item) + 1) * (Number.isFinite(tree.max) ? tree.max : tree.min + 1);
  return "item" in tree ? sizeOf(tree.item) + 2 : 1;
}

/** The same pattern without its negative lookarounds. */
export function withoutNegativeLookarounds(tree: Tree): Tree {
  if (tree.kind === "look" && tree.negated) return { kind: "sequence", items: [] };
  if ("items" in tree) return { ...tree, items: tree.items.map(withoutNegativeLookarounds) };
  return "item" in tree ? { ...tree, item: withoutNegativeLookarounds(tree.item) } : tree;
}

/** Texts of which every match contains one. An empty text among them rules nothing out. */
export function literalsOf(tree: Tree): string[] {
  if (tree.kind === "text") return [tree.text];
  if (tree.kind === "choice") return tree.items.flatMap(literalsOf);
  if (tree.kind === "sequence") return mostTelling(tree.items.map(literalsOf));
  const isNeeded =
    tree.kind === "group" || (tree.kind === "repeat" && tree.min > 0) || (tree.kind === "look" && !tree.negated);
  return isNeeded ? literalsOf(tree.item) : [""];
}

/** Of several such lists, the one whose shortest text is longest. */
export function mostTelling(lists: readonly string[][]): string[] {
  const shortest = (list: string[]) => list.reduce((length, text) => Math.min(length, text.length), Infinity);
  return lists.reduce((best, list) => (list.length > 0 && shortest(list) > shortest(best) ? list : best), [""]);
}
