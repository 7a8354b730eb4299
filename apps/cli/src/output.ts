import { printable } from "@reflexkit/guard";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Style = keyof typeof CODES;

/** Text is kept apart from its style until it is printed, so that all of it is escaped in one place. */
export type Cell = string | { text: string; style: Style };
export type Line = Cell | Cell[];

export const styled = (style: Style, text: string): Cell => ({ text, style });
export const bold = (text: string): Cell => styled("bold", text);
export const dim = (text: string): Cell => styled("dim", text);

/** Pads every column but the last. */
export function table(rows: Cell[][], indent = "  "): Line[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.slice(0, -1).entries()) {
      widths[column] = Math.max(widths[column] ?? 0, textOf(cell).length);
    }
  }
  const gapAfter = (cell: Cell, column: number) => " ".repeat((widths[column] ?? 0) - textOf(cell).length + 2);
  return rows.map((row) => [
    indent,
    ...row.flatMap((cell, column) => (column < row.length - 1 ? [cell, gapAfter(cell, column)] : [cell])),
  ]);
}

export function print(lines: Line[], stream: NodeJS.WriteStream = process.stdout): void {
  const hasColour = stream.isTTY && stream.hasColors();
  const render = (cell: Cell) =>
    hasColour && typeof cell !== "string" ? `\x1b[${CODES[cell.style]}m${textOf(cell)}\x1b[0m` : textOf(cell);
  stream.write(lines.map((line) => `${[line].flat().map(render).join("").trimEnd()}\n`).join(""));
}

/** Replaces the line of progress, which only a terminal shows. With no text, it clears the line. */
export function showProgress(text = ""): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${printable(text)}`);
}

const textOf = (cell: Cell): string => printable(typeof cell === "string" ? cell : cell.text);
