import { type Entry, headingsOf, isListed, MINOR_HEADING, perHeading, textOf } from "../read/outline.ts";
import { EARLIER, type KeyKind, type Vocabulary } from "../vocabulary.ts";
import { readValue } from "./value.ts";

/** What the structure of the reply says about one of its entries. */
export interface Place {
  entry: Entry;
  /** The plain text of the line before, and its kind if it is a lone key such as "## Verdict". */
  previous: string;
  key?: KeyKind;
  /** 0 where a verdict is about the whole review, and otherwise how deep its section lies. */
  depth: number;
  first: boolean;
  opening: boolean;
  closing: boolean;
  /** It is in a report's head, or under a heading that sums up. */
  summing: boolean;
  listed: boolean;
  quoted: boolean;
  /** It follows a colon that may lead to anyone's words. */
  introduced: boolean;
  /** The reply is short, and says that there was no review. */
  unreviewed: boolean;
}

const OPENING_LINES = 5;
const CLOSING_LINES = 3;
/** What introduces the words of a tool, an instruction or another reviewer. */
const REPORTS =
  /\b(?:print(?:s|ed)|outputs?|logs?|logged|said|says|wrote|writes?|sends|reads|show(?:s|ed)|return(?:s|ed)|report(?:s|ed)|contains?|claims?|fixture|CI|format|template|expect|(?:reply|respond|answer) with|one of|[sw]h?ould)\b/i;
const OWN =
  /^here(?: is|['’]s) (?:my|the) (?:\w+ )?(?:review|verdict|result|assessment|json)|\bmy (?:\w+ )?(?:verdict|review|answer|call|take)\b|\b(?:requested format|structured output|I would go with)\b/i;
/** A later review of the same change, whose verdict is about the whole too. */
const ROUND = /\b(?:re-?review|(?:round|cycle|iteration) \d)/i;
const NO_REVIEW =
  /\bI (?:can['’]?t|cannot|could not|did not|have not) (?:see(?! any)|tell|review)|\b(?:send (?:me|the diff)|I need the|ready for the diff|time(?:d )?out\W*$|failed to (?:load|run))|^error:/i;
/** The lines beside which Go's test runner prints a bare PASS or FAIL. */
const TEST_RUN = /^(?:ok \S+ [\d.]+s|exit status \d|(?:PASS|FAIL): Test\w+ \()/;
const DIFF_LINE = /^[+-] ?\w+ = /;

/** The places of the entries that are in the reviewer's own voice. */
export function placesOf(entries: Entry[], vocabulary: Vocabulary): Place[] {
  const keyOf = perHeading(({ words }) => (/[.!?]$|: ./.test(words) ? undefined : vocabulary.keyKind(words)));
  /** A heading such as "Summary" or "Verdict and next steps" speaks for whatever contains it. */
  const sumsUp = perHeading(
    ({ words }) =>
      ROUND.test(words) ||
      readValue(words.slice(0, 100), vocabulary, "none")?.alone ||
      words.split(/ (?:and|&|[/—–-]) |: /, 4).some((name) => (vocabulary.keyKind(name) ?? "part") !== "part"),
  );
  const quotesOthers = perHeading((heading) => {
    const sentence = heading.words.split(". ").at(-1) ?? "";
    if (OWN.test(sentence) || keyOf(heading)) return false;
    if (heading.level === MINOR_HEADING) return EARLIER.test(sentence) || REPORTS.test(sentence);
    return EARLIER.exec(sentence)?.index === 0 && /review|verdict|round|output|example/i.test(sentence);
  });
  const unreviewed = entries.length <= OPENING_LINES && entries.some(({ words }) => NO_REVIEW.test(words));

  return entries.flatMap((entry, index): Place | [] => {
    const { words, parent, spaced } = entry;
    const before = entries[index - 1];
    const [previous, next] = [before?.words ?? "", entries[index + 1]?.words ?? ""];
    const key = before && keyOf(before);
    const introduced = previous.endsWith(":") && !key && !OWN.test(previous);
    const isExhibit =
      headingsOf(entry).some(quotesOthers) ||
      (!spaced && /\b(?:printed|said)$/.test(previous)) ||
      (introduced && (unreviewed || (entry.kind === "json" && next.endsWith("?")))) ||
      (!key && !words.includes(" ") && (TEST_RUN.test(previous) || TEST_RUN.test(next))) ||
      DIFF_LINE.test(textOf(entry));
    if (isExhibit) return [];

    const sections = headingsOf(entry).filter(({ level }) => level !== MINOR_HEADING);
    const nearest = sections.findIndex((heading) => !sumsUp(heading));
    const nesting = nearest < 0 ? 0 : sections.length - nearest;
    const isFinal = nesting === 1 && /\b(?:final|overall)\b/i.test(`${key ? previous : ""} ${words.split(":", 1)}`);
    return {
      ...{ entry, previous, key, introduced, unreviewed },
      depth: isFinal ? 0 : nesting,
      first: index === 0 || (index === 1 && before?.level !== undefined),
      opening: index < OPENING_LINES + (key ? 1 : 0),
      closing: index === entries.length - 1 || (index >= entries.length - CLOSING_LINES && spaced),
      summing: nesting === 0 && (parent ?? entries[0])?.level !== undefined,
      listed: isListed(entry),
      quoted: /^\s*>/.test(textOf(entry)) || (index > 0 && /^(?: {4}|\t)/.test(textOf(entry))),
    };
  });
}
