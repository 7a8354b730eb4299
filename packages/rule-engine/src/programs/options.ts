import type { Program } from "./program.ts";

export interface Option {
  readonly spellings: readonly string[];
  readonly takes: "" | "=" | "==" | "?";
}

const tables = new WeakMap<Program, Map<string, Option>>();

/** A program's options by each of their spellings. */
export function optionsOf(program: Program): ReadonlyMap<string, Option> {
  if (!program.options) return NONE;
  let table = tables.get(program);
  if (!table) {
    table = new Map();
    for (const entry of program.options.split(" ")) {
      const names = entry.replace(/[=?]+$/, "");
      const spellings = names.split("|").map((name) => (name.length === 1 ? `-${name}` : `--${name}`));
      const option = { spellings, takes: entry.slice(names.length) as Option["takes"] };
      for (const spelling of spellings) table.set(spelling, option);
    }
    tables.set(program, table);
  }
  return table;
}

/** The one option that `prefix` is short for. */
export function abbreviated(program: Program, prefix: string): Option | undefined {
  const found = new Set(
    [...optionsOf(program)].filter(([name]) => name.startsWith(prefix)).map(([, option]) => option),
  );
  return found.size === 1 ? [...found][0] : undefined;
}

const NONE = new Map<string, Option>();
