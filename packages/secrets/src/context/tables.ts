import { type Suspicion, suspicionOf } from "../names.ts";
import type { Span } from "../span.ts";
import { isSecretLiteral } from "./literals.ts";

const row = /^[+-]?[ \t]{0,40}\|.*/gm;
const cell = /(?<=\|)([ \t*`"']*)([^|]*)/g;
const rule = /^[\s|:+-]+$/;
const name = /^[\w .-]{2,60}$/;
const variable = /^[A-Z\d]+(?:_[A-Z\d]+)+$/;
/** Room for the `+----+` line under the heading that a database client prints. */
const betweenRows = /^\r?\n(?:[+-]? *[+-]{3,}\r?\n)?$/;

/** Cells of a Markdown or ASCII table that stand beside or under a secret-like name. */
export function findTableCells(text: string): Span[] {
  const spans: Span[] = [];
  let columns: (Suspicion | undefined)[] = [];
  let end = 0;
  for (const { 0: line, index } of text.matchAll(row)) {
    const isHeading = end === 0 || !betweenRows.test(text.slice(end, index));
    end = index + line.length;
    if (rule.test(line)) continue;
    const cells = Array.from(line.matchAll(cell), ({ 1: opening = "", 2: rest = "", index: at }) => ({
      value: rest.trimEnd().replace(/[*`"']{1,4}$/, ""),
      start: index + at + opening.length,
    }));
    const named = cells.map(({ value }) => (name.test(value) ? suspicionOf(value) : undefined));
    if (isHeading) columns = named;
    let beside: Suspicion | undefined;
    for (const [column, { value, start }] of cells.entries()) {
      const suspicion = (isHeading ? undefined : columns[column]) ?? beside;
      // Most tables describe their names, so a plain word such as "required" is no secret under any of them.
      const holdsSecret =
        suspicion && !variable.test(value) && isSecretLiteral(value, suspicion === "sure" ? "likely" : suspicion);
      if (holdsSecret) spans.push([start, start + value.length]);
      else beside ??= named[column];
    }
  }
  return spans;
}
