import type { Block } from "./blocks.ts";
import { plain } from "./plain.ts";

/** A block of the reply with its place in the outline. */
export type Entry = Block & {
  index: number;
  /** The plain text of a line, and "" for other blocks. */
  words: string;
  /** A heading's level. A line that is all bold, or that ends in a colon, has one below all real headings. */
  level?: number;
  /** The heading that it stands under. The title of the whole reply is nobody's parent. */
  parent?: Entry;
};

export const MINOR_HEADING = 7;

export function outline(blocks: Block[]): Entry[] {
  const entries: Entry[] = [];
  const open: Entry[] = [];
  for (const block of blocks) {
    const words = block.kind === "line" ? plain(block.text) : "";
    if (block.kind === "line" && !words) continue;
    const level = block.kind === "line" ? levelOf(block.text, words) : undefined;
    // What a minor heading introduces ends with its paragraph, quotation or list.
    const isPast = block.spaced && open.at(-1) !== entries.at(-1) && !isListed(block) && !/^\s/.test(textOf(block));
    const closes = level ?? (isPast ? MINOR_HEADING : Number.POSITIVE_INFINITY);
    while ((open.at(-1)?.level ?? 0) >= closes) open.pop();
    const entry = { ...block, index: entries.length, words, level, parent: open.at(-1) };
    const isTitle = level === 1 && !entries.some((other) => other.level === 1);
    if (level && !isTitle) open.push(entry);
    entries.push(entry);
  }
  return entries;
}

/** The headings above an entry, the nearest first. */
export const headingsOf = ({ parent }: Entry): Entry[] => (parent ? [parent, ...headingsOf(parent)] : []);

/** Remembers an answer about a heading, which is asked again for every line under it. */
export function perHeading<Answer>(ask: (heading: Entry) => Answer): (heading: Entry) => Answer {
  const answers = new WeakMap<Entry, Answer>();
  return (heading) => (answers.has(heading) ? answers : answers.set(heading, ask(heading))).get(heading) as Answer;
}

export const isHeading = ({ level = MINOR_HEADING }: Entry): boolean => level < MINOR_HEADING;

export const textOf = (block: Block): string => (block.kind === "line" ? block.text : "");

export const LIST_MARKER = /^\s*(?:[-*+•◦▪–]|\d{1,3}[.)])\s+/;

export const isListed = (block: Block | undefined): boolean => block !== undefined && LIST_MARKER.test(textOf(block));

function levelOf(line: string, words: string): number | undefined {
  const [, hashes, tag] = /^\s*(?:(#{1,6})\s|<h(\d)>)/.exec(line) ?? [];
  const isMinor = words.endsWith(":") || /^\*\*[^*:]{1,80}\*\*\s*$/.test(line);
  return hashes?.length ?? (Number(tag) || (isMinor ? MINOR_HEADING : undefined));
}
