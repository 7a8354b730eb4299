export type Span = [start: number, end: number];

const MASK = "[masked]";

/** Masks the spans, which may overlap, and keeps the line breaks inside them. */
export function maskSpans(text: string, spans: Span[]): string {
  const merged: Span[] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  let position = 0;
  let masked = "";
  for (const [start, end] of merged) {
    masked += text.slice(position, start) + text.slice(start, end).replace(/[^\r\n]+/g, MASK);
    position = end;
  }
  return masked + text.slice(position);
}

/** The match of a sticky pattern at a position. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** The span of the group that ends the match, or of the whole match when it has none. */
export function tailSpan(match: RegExpExecArray): Span {
  const end = match.index + match[0].length;
  return [end - (match.findLast((group) => group !== undefined) ?? "").length, end];
}
