import { matchAt, type Span, tailSpan } from "../span.ts";
import { isPlaceholder } from "../values.ts";

const indentedLine = /\r?\n[+-]?( {1,200})(\S[^\r\n]*)/y;
const listItem = /["']?\r?\n[+-]? {0,200}- ["']?([\w+/=.~-]+)(?=["']?(?:\r?\n|$))/y;
const dataKey = /^[+-]?( {0,200})(?:data|stringData):(?=\r?\n)/gm;
const secretKind = /\bkind: Secret\b/;
const reach = 600;

/** The lines after `position` that are indented by more than `indent`. */
export const indentedLines = (text: string, position: number, indent: number): Span[] =>
  runOf(indentedLine, text, position, (line) => (line[1]?.length ?? 0) > indent);

/** The items of the list that starts on the line after `position`. */
export const listItems = (text: string, position: number): Span[] => runOf(listItem, text, position, () => true);

/** The last group of each match in an unbroken run from `position`. */
function runOf(pattern: RegExp, text: string, position: number, belongs: (line: RegExpExecArray) => boolean): Span[] {
  const spans: Span[] = [];
  let line = matchAt(pattern, text, position);
  while (line && belongs(line)) {
    spans.push(tailSpan(line));
    line = matchAt(pattern, text, line.index + line[0].length);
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
