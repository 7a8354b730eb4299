export type Span = [start: number, end: number];

/** What is known of a secret. It never includes the value. */
export interface Secret {
  /** The variable or setting that has it, such as `DB_PASSWORD`, or its kind, such as `github-token`. */
  name: string;
  /** The path of the file that sets it, or `environment`. A secret that was recognised by its shape has none. */
  source?: string;
}

export interface Finding {
  span: Span;
  secret: Secret;
}

/** Masks the spans, which may overlap, and keeps the line breaks inside them. The earliest span picks the mask. */
export function maskSpans(text: string, spans: Span[], maskFor: (span: Span) => string = () => "[masked]"): string {
  const merged: { start: number; end: number; mask: string }[] = [];
  for (const span of spans.toSorted((a, b) => a[0] - b[0])) {
    const [start, end] = span;
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end, mask: maskFor(span) });
  }
  let position = 0;
  let masked = "";
  for (const { start, end, mask } of merged) {
    masked += text.slice(position, start) + text.slice(start, end).replace(/[^\r\n]+/g, () => mask);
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

/** What ends in a letter or digit without being part of the next word: `\n`, `%20` or a terminal colour. */
const ESCAPE = /\\[nrt]|%[\dA-F]{2}|\[[\d;]{1,8}m/;

const AFTER_GAP = new RegExp(String.raw`(?:^|[^\w-]|(?:^|\W)-|${ESCAPE.source})$`);

/** Whether a word starts here. A hyphen joins two words into one, unless it is a diff's sign. */
export const startsWord = (text: string, position: number): boolean =>
  AFTER_GAP.test(text.slice(Math.max(0, position - 10), position));
