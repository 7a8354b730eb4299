import { anyCharacter, between, type CharacterTest, ignoringCase } from "./characters.ts";
import type { Tree } from "./tree.ts";

/** One state of a compiled pattern. */
export type Step =
  | { kind: "character"; test: CharacterTest; next: Step }
  | { kind: "fork"; id: number; first: Step; second: Step }
  | { kind: "anchor"; test: (text: string, position: number) => boolean; next: Step }
  | { kind: "look"; program: Program; negated: boolean; next: Step }
  | { kind: "save"; slot: number; next: Step }
  | { kind: "accept" };

export interface Program {
  start: Step;
  forks: number;
  /** Reads the text from right to left. */
  backward: boolean;
}

export function compile(root: Tree, backward = false): Program {
  let forks = 0;
  const fork = (first: Step, second: Step) => ({ kind: "fork" as const, id: forks++, first, second });
  const chain = (items: Tree[], next: Step) =>
    (backward ? items : items.toReversed()).reduce((rest, item) => build(item, rest), next);

  function build(tree: Tree, next: Step): Step {
    switch (tree.kind) {
      case "text":
        return chain(charactersOf(tree.text, tree.ignoreCase), next);
      case "character":
        return { kind: "character", test: tree.test, next };
      case "anchor":
        return { kind: "anchor", test: tree.test, next };
      case "sequence":
        return chain(tree.items, next);
      case "choice":
        return tree.items.map((item) => build(item, next)).reduceRight((rest, first) => fork(first, rest));
      case "group": {
        const end: Step = { kind: "save", slot: tree.index * 2 + 1, next };
        return { kind: "save", slot: tree.index * 2, next: build(tree.item, end) };
      }
      case "repeat":
        return repeat(tree, next);
      case "look":
        // A lookahead is met wherever its pattern, read backward from anywhere, ends. So one pass answers for all places.
        return {
          kind: "look",
          program: compile(anywhere(tree.item, !tree.behind), !tree.behind),
          negated: tree.negated,
          next,
        };
    }
  }

  function repeat({ item, min, max, lazy }: Tree & { kind: "repeat" }, next: Step): Step {
    let start = next;
    let copies = min;
    if (max === Infinity) {
      const loop = fork(next, next);
      const body = build(item, loop);
      loop[lazy ? "second" : "first"] = body;
      start = copies-- > 0 ? body : loop;
    } else {
      for (let count = min; count < max; count++) {
        start = lazy ? fork(next, build(item, start)) : fork(build(item, start), next);
      }
    }
    for (; copies > 0; copies--) start = build(item, start);
    return start;
  }

  const start = build(root, { kind: "accept" });
  return { start, forks, backward };
}

/** The same pattern, free to begin at any place in the text. */
export function anywhere(tree: Tree, backward = false): Tree {
  const item: Tree = { kind: "character", test: anyCharacter };
  const lead: Tree = { kind: "repeat", item, min: 0, max: Infinity, lazy: true };
  return { kind: "sequence", items: backward ? [tree, lead] : [lead, tree] };
}

const charactersOf = (text: string, ignoreCase: boolean): Tree[] =>
  Array.from(text, (character) => {
    const code = character.codePointAt(0) ?? 0;
    return { kind: "character", test: ignoreCase ? ignoringCase(between(code, code)) : between(code, code) };
  });
