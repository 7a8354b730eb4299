import { type Entry, headingsOf, isHeading, MINOR_HEADING, perHeading, textOf } from "../read/outline.ts";
import { EARLIER, type Vocabulary } from "../vocabulary.ts";

export type Place = ReturnType<typeof placesOf>[number];

const OPENING_LINES = 5;
const CLOSING_LINES = 3;
/** What introduces the words of a tool, an instruction or another reviewer. */
const REPORTS =
  /\b(?:print(?:s|ed)|outputs?|logs?|logged|said|says|wrote|writes?|sends|reads|show(?:s|ed)|return(?:s|ed)|report(?:s|ed)|contains?|claims?|fixture|CI|format|template|expect|reply with|one of|[sw]h?ould)\b/i;
const OWN = /\b(?:my|here(?: is|['’]s) the) (?:\w+ )?(?:review|verdict|assessment|answer|json)\b/i;
/** A later review of the same change. */
const ROUND = /\b(?:re-?review|re-?run|(?:round|cycle|iteration) (\d+))/i;
/** The lines beside which Go's test runner prints a bare PASS or FAIL. */
const TEST_RUN = /^(?:ok \S+ [\d.]+s|exit status \d|(?:PASS|FAIL): Test\w+ \()/;
const DIFF_LINE = /^[+-] ?\w+ = /;

/** What the outline says about each entry that is in the reviewer's own voice. */
export function placesOf(entries: Entry[], vocabulary: Vocabulary) {
  const keyOf = perHeading(({ words }) => (/[.!?]$|: ./.test(words) ? undefined : vocabulary.keyKind(words)));
  /** A heading such as "Summary" or "Verdict and next steps" speaks for whatever contains it. */
  const sumsUp = perHeading(
    ({ words }) =>
      ROUND.test(words) ||
      vocabulary.leadingWord(words)?.rest === "" ||
      words.split(/ (?:and|&|[/—–-]) |: /, 4).some((name) => (vocabulary.keyKind(name) ?? "part") !== "part"),
  );
  const quotesOthers = perHeading((heading) => {
    const sentence = heading.words.split(". ").at(-1) ?? "";
    if (OWN.test(sentence)) return false;
    if (heading.level === MINOR_HEADING) return EARLIER.test(sentence) || REPORTS.test(sentence);
    return EARLIER.exec(sentence)?.index === 0 && /review|verdict|round|output|example/i.test(sentence);
  });
  const roundOf = ({ words }: Entry) => Number(ROUND.exec(words.slice(0, 60))?.[1]);

  return entries.flatMap((entry, index) => {
    const { words, spaced } = entry;
    const before = entries[index - 1];
    const [previous, next] = [before?.words ?? "", entries[index + 1]?.words ?? ""];
    // A lone key such as "## Verdict" is answered by this entry. Any other colon may lead to anyone's words.
    const key = before && keyOf(before);
    const introduced = previous.endsWith(":") && !key && !OWN.test(previous);
    const isExhibit =
      headingsOf(entry).some(quotesOthers) ||
      (!spaced && /\b(?:printed|said)$/.test(previous)) ||
      (introduced && next.endsWith("?")) ||
      (!words.includes(" ") && [previous, next].some((line) => TEST_RUN.test(line))) ||
      DIFF_LINE.test(textOf(entry));
    if (isExhibit) return [];

    const sections = headingsOf(entry).filter(isHeading);
    const nearest = sections.findIndex((heading) => !sumsUp(heading));
    const nesting = nearest < 0 ? 0 : sections.length - nearest;
    const isFinal =
      nesting === 1 && /\b(?:final|overall)\b(?! status| result)/i.test(key ? previous : words.split(":", 1).join());
    return {
      ...{ entry, previous, key, introduced },
      // The rest of a sentence that goes on in the next line.
      wrapped: words.length > 60 && /^[a-z]/.test(next) && !entries[index + 1]?.spaced ? ` ${next}` : "",
      // 0 where a verdict is about the whole review.
      depth: isFinal ? 0 : nesting,
      round: [entry, ...sections].filter(isHeading).map(roundOf).find(Boolean),
      first: index === 0 || (index === 1 && before?.level !== undefined),
      opening: index < OPENING_LINES + (key ? 1 : 0),
      closing: index === entries.length - 1 || (index >= entries.length - CLOSING_LINES && spaced),
      // A report may set its head off as a quotation.
      quoted:
        (/^\s*>/.test(textOf(entry)) && entries[0]?.level !== 1) || (index > 0 && /^(?: {4}|\t)/.test(textOf(entry))),
    };
  });
}
