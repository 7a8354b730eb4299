import { matchAt, type Span, tailSpan } from "./span.ts";
import { isPlaceholder } from "./values.ts";

const indentedLine = /\r?\n[+-]?( {1,200})(\S[^\r\n]*)/y;
const listItem = /["']?\r?\n[+-]? {0,200}- ["']?([\w+/=.~-]+)(?=["']?(?:\r?\n|$))/y;
const dataKey = /^[+-]?( {0,200})(?:data|stringData):(?=\r?\n)/gm;
const secretKind = /\bkind: Secret\b/;
const reach = 600;

/** The lines after `position` that are indented by more than `indent`. */
export function indentedLines(text: string, position: number, indent: number): Span[] {
  const spans: Span[] = [];
  let line = matchAt(indentedLine, text, position);
  while (line && (line[1]?.length ?? 0) > indent) {
    spans.push(tailSpan(line));
    line = matchAt(indentedLine, text, line.index + line[0].length);
  }
  return spans;
}

/** The items of the list that starts on the line after `position`. */
export function listItems(text: string, position: number): Span[] {
  const spans: Span[] = [];
  for (let item = matchAt(listItem, text, position); item; item = matchAt(listItem, text, listItem.lastIndex)) {
    spans.push(tailSpan(item));
  }
  return spans;
}

/** Every value of a Kubernetes Secret, whatever its name. */
export function findSecretManifests(text: string): Span[] {
  const spans: Span[] = [];
  let covered = 0;
  for (const { 0: key, 1: indent = "", index } of text.matchAll(dataKey)) {
    if (index < covered) continue;
    const lines = indentedLines(text, index + key.length, indent.length);
    covered = lines.at(-1)?.[1] ?? index;
    const above = text
      .slice(Math.max(0, index - reach), index)
      .split("---")
      .at(-1);
    const [below] = text.slice(covered, covered + reach).split("---", 1);
    if (!secretKind.test(`${above}\n${below}`)) continue;
    for (const [start, end] of lines) {
      const from = start + (/^[\w.-]+: *(?:[|>][+-]?$)?/.exec(text.slice(start, end))?.[0].length ?? 0);
      if (!isPlaceholder(text.slice(from, end).replace(/^["']|["']$/g, ""))) spans.push([from, end]);
    }
  }
  return spans;
}
