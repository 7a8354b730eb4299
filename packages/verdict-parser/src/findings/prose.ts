import { type Entry, headingsOf, isHeading, isListed, LIST_MARKER, perHeading, textOf } from "../read/outline.ts";
import type { Finding } from "../types.ts";
import { readStatements } from "../verdict/statement.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { type Field, findingOf, roleOf } from "./fields.ts";
import { locate } from "./location.ts";
import { severityOf, splitSeverity } from "./severity.ts";

const FINDINGS_TITLE =
  /^(?:[\w&-]+ ){0,3}(?:findings?|issues|problems|bugs|concerns|blockers|defects|violations|comments?)\b[^:.]{0,30}:?$/i;
const ASIDE_TITLE =
  /^(?:what (?:is|looks|works)|strengths|positives?|good|checked|verifi|resolved|fixed|previous|prior)/i;
const FEW_WORDS = /^[^\s:]+(?: [^\s:(]+){0,2}(?: \(.*\))?:?$/;
/** "Finding 2: ", "W1. " or "H2 — " */
const NUMBER = /^(?:(?:finding|issue|bug) #?\d+|(?![PL]\d)[A-Z]{1,4}-?\d+(?=[.:]| —))[.:]? (?:[—–-] )?/i;
const LABELLED = /^([a-z][a-z ()]{1,24}(?::line)?):(.*)$/is;
const INLINE_LABEL = /(?<=[.;,|—–)`\d-]) (?=(?:suggested fix|fix|suggestion|problem|issue|line): )/i;
/** Codex ends the title of a finding with its place. */
const TRAILING_PLACE = / — (?=[^—]{1,300}:\d+(?:-\d+)?$)/;

/** A heading, list item or paragraph, with the lines that belong to it. */
interface Passage {
  start: Entry;
  fields: Field[];
  /** What the headings above it say of all their findings, the nearest first. */
  inherited: Field[];
  labels: Set<string | undefined>;
  /** Whether its lines are marked ✅ and none ❌, so that it reports a check that passed. */
  passed?: boolean;
}

/** A line as it was written, without the markup around it. */
export const written = (line: string): string =>
  line
    .replace(/^[\s>#]*/, "")
    .replace(LIST_MARKER, "")
    .replace(/(?<![\w`(])\*\*(\S.{0,200}?)\*\*|<\/?(?:b|p|li|reason|summary)>/g, "$1")
    .replace(/^([*_])([\w :]+)\1/, "$2")
    .replace(/^(?:\p{Extended_Pictographic}|\ufe0f|\s)+/u, "")
    .trim();

export const isAside = (entry: Entry): boolean => headingsOf(entry).some(({ words }) => ASIDE_TITLE.test(words));

/** A heading that groups findings: "Findings", "Critical (must fix)" or the name of a file. */
const groupOf = perHeading((entry): Field[] | undefined => {
  const { words, level } = entry;
  const title = written(textOf(entry)).replace(/[`:]/g, "");
  if (level && locate(title).file === title) return [["file", title]];
  const isSeverity =
    level &&
    severityOf(words) &&
    !isMarked(title) &&
    !roleOf(words.endsWith(":") ? words : "") &&
    FEW_WORDS.test(words);
  const isTitle = FINDINGS_TITLE.test(words) && !NUMBER.test(words) && (level !== undefined || !words.includes(" "));
  return isSeverity || isTitle ? [["severity", words.slice(0, 60)]] : undefined;
});

/** The findings of a prose reply. Unless it `failed`, only what stands under a heading such as "Findings" is one. */
export function proseFindings(entries: Entry[], vocabulary: Vocabulary, failed: boolean): Finding[] {
  const passages = readPassages(entries, vocabulary).filter(({ passed }) => !passed);
  const grouped = passages.filter(
    ({ start }) => headingsOf(start).some(groupOf) || (isHeading(start) && isMarked(written(textOf(start)))),
  );
  const candidates = grouped.length > 0 || !failed ? grouped : passages;
  const items = candidates.filter(({ start }) => isListed(start) || isHeading(start) || isNumbered(start));
  const findings = (items.length > 0 ? items : candidates).flatMap(({ fields, inherited }) =>
    findingOf([...fields, ...inherited]),
  );
  if (items.length > 0 || grouped.length > 0) return findings;
  const placed = findings.filter(({ file, line }) => file ?? line);
  return placed.length > 1 ? placed : findingOf(candidates.flatMap(({ fields }) => fields));
}

const isMarked = (title: string): boolean =>
  /^(?:\w+ )?finding #?\d/i.test(title) || Boolean(splitSeverity(title).severity);
const isNumbered = (entry: Entry): boolean => !isListed(entry) && NUMBER.test(entry.words);
const indentOf = (entry: Entry): number => textOf(entry).search(/\S/);

function readPassages(entries: Entry[], vocabulary: Vocabulary): Passage[] {
  const passages: Passage[] = [];
  let current: Passage | undefined;
  for (const entry of entries) {
    const last = current?.fields.at(-1);
    if (entry.kind === "code" && last && roleOf(last[0]) === "fix") last[1] += `\n${entry.text}`;
    if (entry.kind !== "line") continue;
    const text = withoutVerdict(entry, vocabulary);
    const role = roleOf(LABELLED.exec(text)?.[1] ?? (entry.level ? text : ""));
    const groups = headingsOf(entry).map(groupOf);
    const isInside = current && headingsOf(entry).includes(current.start);
    const isFinding = groups.some(Boolean) || isMarked(text) || locate(text).line || role;
    if (!isInside && (isAside(entry) || groupOf(entry) || (isHeading(entry) && !isFinding))) current = undefined;
    else if (text && !(entry.level && ASIDE_TITLE.test(entry.words))) {
      const fields = role && !LABELLED.test(text) ? [[text, ""] as Field] : fieldsOf(text.replace(NUMBER, ""));
      const isAfterTitle = current?.fields.length === 1 && textOf(current.start).endsWith("**");
      const goesOn =
        roleOf(last?.[0] ?? "") === "fix" || (last?.[0] === "problem" && !entry.spaced && !isInside && !isAfterTitle);
      if (!current || !(isInside || belongs(entry, role, current))) {
        current = { start: entry, fields: [], inherited: groups.flatMap((group) => group ?? []), labels: new Set() };
        passages.push(current);
      } else if (last && goesOn && !role && !isListed(entry)) last[1] += ` ${fields.shift()?.[1]}`;
      current.labels.add(role);
      if (/^[\s#*-]*[✅❌]/u.test(entry.text)) current.passed = current.passed !== false && entry.text.includes("✅");
      for (const field of fields) current.fields.push(field);
    }
  }
  return passages;
}

function belongs(entry: Entry, role: string | undefined, { start, labels }: Passage): boolean {
  const isNested = indentOf(entry) > indentOf(start);
  if (isHeading(entry) || isHeading(start)) return role !== undefined && role !== "problem";
  if (isNumbered(entry) || isNumbered(start)) return !isNumbered(entry);
  if (role) return !labels.has(role) && (role !== "file" || isNested || (!entry.spaced && isListed(start)));
  if (isNested) return isListed(start) || !isListed(entry);
  return !isListed(entry) && !entry.spaced && !locate(written(textOf(entry))).file;
}

function fieldsOf(text: string): Field[] {
  const [title = "", place] = text.split(TRAILING_PLACE);
  const fields = title.split(INLINE_LABEL).map((part): Field => {
    const value = part.replace(/(?:[,;|]| [—–-])$/, "");
    const [, name = "", rest = ""] = LABELLED.exec(value) ?? [];
    return roleOf(name) ? [name, rest] : ["problem", value];
  });
  return place ? [...fields, ["file", place]] : fields;
}

/** What a line says besides a verdict: the reason of `FAIL: reason`, and nothing of `PASS: a check`. */
function withoutVerdict(entry: Entry, vocabulary: Vocabulary): string {
  const text = written(textOf(entry));
  const isKey = entry.level && vocabulary.keyKind(entry.words) === "verdict" && !roleOf(text);
  if (isKey || /: (?:PASS|OK)\.?$/.test(entry.words)) return "";
  const [{ form, says, reason = "", word } = {}] = readStatements(entry.words, vocabulary);
  if (!word || form === "sentence") return text;
  if (says === "PASS" || /^(?:[^()]*\))?\W*$/.test(reason)) return "";
  const end = text.indexOf(word, form === "word" ? 0 : text.search(/[:=]/)) + word.length;
  return text.slice(end).replace(/^(?:[`_]+(?=[ :]))?[\]\s.:：,!—–-]*/, "");
}
