import type { Budget } from "./limits.ts";
import { BRACE, BRACE_END, COMMA, UNKNOWN } from "./placeholders.ts";

/** A longer sequence is reduced to its two ends and an unknown. */
const MAX_SEQUENCE = 32;

/** Encodes the braces and commas of unquoted text. */
export function encodeBraces(text: string): string {
  return text.replace(
    /\\(.)|[{,}]/gs,
    (found, escaped?: string) => escaped ?? (BRACE + COMMA + BRACE_END).charAt("{,}".indexOf(found)),
  );
}

/** The words that encoded braces stand for. */
export function expandBraces(word: string, budget: Budget): string[] {
  const done = new Set<string>();
  const waiting = [word];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    budget.spend(next.length);
    const end = next.indexOf(BRACE_END);
    const start = end < 0 ? -1 : next.lastIndexOf(BRACE, end);
    if (start < 0) done.add(next.replaceAll(BRACE, "{").replaceAll(COMMA, ",").replaceAll(BRACE_END, "}"));
    else {
      for (const option of optionsOf(next.slice(start + 1, end)).reverse()) {
        waiting.push(next.slice(0, start) + option + next.slice(end + 1));
      }
    }
  }
  return [...done];
}

function optionsOf(body: string): string[] {
  if (body.includes(COMMA)) return body.split(COMMA);
  const [, from, to, step] = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(\.\.-?\d+)?$/i.exec(body) ?? [];
  if (from === undefined || to === undefined) return [`{${body}}`];
  const letters = Number.isNaN(Number(from));
  const [first, last] = letters ? [from.charCodeAt(0), to.charCodeAt(0)] : [Number(from), Number(to)];
  const length = Math.abs(last - first) + 1;
  if (step || !(length <= MAX_SEQUENCE)) return [from, UNKNOWN, to];
  return Array.from({ length }, (_, index) => {
    const value = first + Math.sign(last - first) * index;
    return letters ? String.fromCharCode(value) : String(value).padStart(from.startsWith("0") ? from.length : 0, "0");
  });
}
