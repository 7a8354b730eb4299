import type { Repository } from "./repository.ts";
import { definedBy, enclosingDefinitions } from "./syntax.ts";

/** The masked change of one file, or the part of it that one review sees. */
export interface FileDiff {
  name: string;
  renamedFrom?: string;
  status: "added" | "deleted" | "modified";
  /** What the lines do not show, such as a change of mode. */
  note?: string;
  /** Each line starts with " ", "+" or "-". */
  hunks: { oldStart: number; newStart: number; lines: string[] }[];
}

export interface NumberedDiff extends Omit<FileDiff, "hunks"> {
  hunks: {
    position: string;
    /** `number` counts in the new file. For a removed line, it is that of the line which now follows. */
    lines: { sign: string; number: number; text: string }[];
    /** The first lines of the definitions in which the changes lie. */
    enclosing: string[];
  }[];
}

export async function numberDiff(diff: FileDiff, repository: Repository): Promise<NumberedDiff> {
  const file = (diff.status === "modified" && (await repository.read(diff.name))) || [];
  const definitionAround = enclosingDefinitions(file);
  const hunks = diff.hunks.map(({ oldStart, newStart, lines: given }) => {
    let next = newStart;
    const lines = given.map((line) => {
      const sign = line.charAt(0);
      return { sign, number: isInNewFile(sign) ? next++ : next, text: line.slice(1) };
    });
    // Lines that were removed from the end of a function are followed by a line outside it.
    const changed = lines.flatMap(({ sign, number, text }) =>
      sign === "+" ? [number] : sign === "-" && /^\s/.test(text) ? [number, number - 1] : [],
    );
    const enclosing = [...new Set(changed.flatMap((number) => definitionAround(number - 1) ?? []))];
    const oldLines = lines.filter(({ sign }) => sign === " " || sign === "-").length;
    return { position: `@@ -${oldStart},${oldLines} +${newStart},${next - newStart} @@`, lines, enclosing };
  });
  return { ...diff, hunks };
}

/** A unified diff in which each line of the new file starts with its number. */
export function formatDiff({ name, renamedFrom = name, status, note, hunks }: NumberedDiff): string {
  const header = [
    `--- ${status === "added" ? "/dev/null" : quoteIfOdd(`a/${renamedFrom}`)}`,
    `+++ ${status === "deleted" ? "/dev/null" : quoteIfOdd(`b/${name}`)}`,
    ...(note ? [`(${note})`] : []),
  ];
  const body = hunks.flatMap(({ position, lines, enclosing }) => {
    const width = String(lines.at(-1)?.number).length;
    const inside = [...new Set(enclosing.map(definedBy))].slice(0, MAX_ENCLOSING).join(", ");
    return [
      inside ? `${position} in ${inside}` : position,
      ...lines.map(
        ({ sign, number, text }) => `${String(isInNewFile(sign) ? number : "").padStart(width)} ${sign}${text}`,
      ),
    ];
  });
  return [...header, ...body].join("\n");
}

const MAX_ENCLOSING = 3;

const isInNewFile = (sign: string): boolean => sign === " " || sign === "+";

export const quoteIfOdd = (name: string): string => (/\p{Cc}/u.test(name) ? JSON.stringify(name) : name);
