/** Scalars stay text, and an object keeps every entry, so that a repeated key cannot hide a verdict. */
export type Json = string | Json[] | JsonObject;
export interface JsonObject {
  entries: [key: string, value: Json][];
}

const maxDepth = 64;
const token =
  /\s*(?:(\/\/.*|\/\*[^*]*\*\/|[,:])|([{[])|([}\]])|"([^"\\]*(?:\\[\s\S][^"\\]*)*)"|'([^'\\\n]*(?:\\.[^'\\\n]*)*)'|([\w.+-]+))/y;
const escapes: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

/**
 * Reads the object or array at `start` as models write them: with trailing commas, comments, single quotes or bare keys.
 * There is no `value` when it never closes; `end` is then where reading stopped.
 */
export function readJson(text: string, start: number): { value?: Json; end: number } {
  const open: { isObject: boolean; items: Json[] }[] = [];
  let end = start;
  token.lastIndex = start;
  for (let match = token.exec(text); match && open.length <= maxDepth; match = token.exec(text)) {
    const [, filler, opener, closer, double, single, bare] = match;
    end = token.lastIndex;
    if (filler) continue;
    if (opener) {
      open.push({ isObject: opener === "{", items: [] });
      continue;
    }
    const closed = closer ? open.pop() : undefined;
    const scalar = bare === "null" ? "" : (bare ?? unescaped(double ?? single ?? ""));
    const value = closed ? (closed.isObject ? paired(closed.items) : closed.items) : scalar;
    const parent = open.at(-1);
    if (!parent) return { value, end };
    parent.items.push(value);
  }
  return { end };
}

export const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === "object" && !Array.isArray(value);

const paired = (items: Json[]): JsonObject => ({
  entries: items.flatMap((key, at) => (at % 2 === 0 && typeof key === "string" ? [[key, items[at + 1] ?? ""]] : [])),
});

const unescaped = (text: string): string =>
  text.replace(/\\(?:u([\da-f]{4})|([\s\S]))/gi, (_, hex: string | undefined, letter: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (escapes[letter] ?? letter),
  );
