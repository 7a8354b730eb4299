import type { Block } from "../read/blocks.ts";
import { heading, plain } from "../read/plain.ts";
import type { Vocabulary } from "../vocabulary.ts";
import * as phrases from "./phrases.ts";
import { isLoneKey } from "./statement.ts";

/** A block of the reply, and what its neighbours say about it. */
export interface Place {
  block: Block;
  /** The plain text of this line, the one before and the one after; empty for other blocks. */
  text: string;
  before: string;
  after: string;
  /** It follows a heading or a line that ends in a colon. */
  introduced: boolean;
  /** It follows a lone key such as "Verdict:". */
  announced: boolean;
  /** It follows a colon that may lead to anyone's words: "The run ended on:". */
  shown: boolean;
  /** It holds the words of a tool, an instruction or an earlier review. */
  reported: boolean;
}

export function placesOf(blocks: Block[], vocabulary: Vocabulary): Place[] {
  const visible = blocks
    .map((block) => ({ block, text: block.kind === "line" ? plain(block.text) : "" }))
    .filter(({ block, text }) => block.kind !== "line" || text);
  const places: Place[] = [];
  for (const [index, { block, text }] of visible.entries()) {
    const previous = places.at(-1);
    const before = previous?.text ?? "";
    const after = visible[index + 1]?.text ?? "";
    const introduced = before.endsWith(":") || (previous?.block.kind === "line" && heading.test(previous.block.text));
    const announced = isLoneKey(before, vocabulary);
    const shown =
      before.endsWith(":") && !announced && phrases.leadsToExhibit.test(before) && !phrases.leadsToOwn.test(before);
    const reported =
      (introduced && !announced && introducesOthers(before)) ||
      (!block.spaced && phrases.endsOnReport.test(before)) ||
      (previous !== undefined && continuesReport(previous, block, text)) ||
      phrases.disowns.test(after);
    places.push({ block, text, before, after, introduced, announced, shown, reported });
  }
  return places;
}

export const isQuote = (block: Block): boolean => block.kind === "line" && /^\s*>/.test(block.text);

function introducesOthers(line: string): boolean {
  if (phrases.ownIntroduction.test(line)) return false;
  if (!line.endsWith(":")) return phrases.othersHeading.test(line);
  return phrases.reportsOthers.test(line.slice(line.lastIndexOf(". ") + 1));
}

/** A report runs to the end of its paragraph or quotation. */
function continuesReport(previous: Place, block: Block, text: string): boolean {
  if (!previous.reported || previous.block.kind !== "line" || /^(?:my|final|new|current) /i.test(text)) return false;
  return isQuote(previous.block) ? isQuote(block) : !block.spaced;
}
