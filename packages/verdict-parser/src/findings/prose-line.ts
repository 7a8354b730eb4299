import { heading, listMarker, plain } from "../read/plain.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { type Field, roleOf } from "./fields.ts";
import { locate } from "./location.ts";

export type Section = "findings" | "aside" | "other";

export interface TextLine {
  kind: "text";
  fields: Field[];
  /** What the line's label, such as "Fix:", says that it holds. */
  role: string | undefined;
  listed: boolean;
  /** A heading that is itself a finding has -1, so that everything under it belongs to it. */
  indent: number;
}

type ProseLine = TextLine | { kind: "section"; section: Section } | { kind: "file"; file: string };

const findingsTitle =
  /^(?:\w+ )?(?:findings|issues|problems|bugs|concerns|blockers|defects)(?: found)?(?: \(\d+\))?:?$/i;
const asideTitle = /^(?:what (?:is|looks|works)|strengths|positives?|good|checked|verified|resolved|fixed|previous)\b/i;
const labelled = /^([a-z][a-z ]{1,20}):(.*)$/is;
const inlineLabel = /(?<=[.;,|—–)`\d-]) (?=(?:suggested fix|fix|suggestion|problem|issue|line): )/i;
const remark = /^(?:severity|priority|confidence|risk|scope|category|impact)$/i;

/** What a line of prose adds to the findings, if anything. */
export function readProseLine(line: string, vocabulary: Vocabulary): ProseLine | undefined {
  const title = plain(line);
  if (!title) return undefined;
  if (findingsTitle.test(title)) return { kind: "section", section: "findings" };
  const written = line
    .replace(/^[\s>#]*/, "")
    .replace(/(?<![\w`(])\*\*(\S.{0,200}?)\*\*|<\/?(?:b|p|li|reason|summary)>/g, "$1")
    .replace(listMarker, "")
    .trim();
  const text = withoutVerdict(written, title, vocabulary);
  const isHeading = heading.test(line);
  if (isHeading || title.endsWith(":")) {
    const { file } = locate(written);
    if (file && written.replace(/[`:]/g, "") === file) return { kind: "file", file };
    if (asideTitle.test(title)) return { kind: "section", section: "aside" };
    const isFinding = /\d/.test(line) || roleOf(title) || (text && text !== written);
    if (isHeading && !isFinding) return { kind: "section", section: "other" };
  }

  const fields = text ? text.split(inlineLabel).flatMap(fieldOf) : [];
  if (fields.length === 0) return undefined;
  const role = roleOf(labelled.exec(text)?.[1] ?? "");
  const isItem = isHeading && !role && text === written && !roleOf(title);
  const indent = isItem ? -1 : line.length - line.trimStart().length;
  if (isHeading && roleOf(title))
    return { kind: "text", fields: [[title, ""]], role: roleOf(title), listed: false, indent };
  return { kind: "text", fields, role, listed: isItem || listMarker.test(line), indent };
}

function fieldOf(part: string): Field[] {
  const text = part.replace(/(?:[,;|]| [—–-])$/, "");
  const [, name = "", value = ""] = labelled.exec(text) ?? [];
  if (remark.test(name)) return [];
  return [roleOf(name) ? [name, value] : ["problem", text]];
}

/** What a line says after its verdict: the reason of `FAIL: reason`, and nothing of `PASS: a check`. */
function withoutVerdict(written: string, title: string, vocabulary: Vocabulary): string {
  const key = vocabulary.leadingKey(title);
  if (/: (?:PASS|OK)\.?$/.test(title) || (key && /^:?$/.test(key.rest))) return "";
  const found = vocabulary.leadingWord(key ? key.rest.replace(/^(?: \([^()]*\)| is)?[ :=—–-]*/, "") : title);
  if (!found) return written;
  const { word, verdict, rest } = found;
  if (word !== word.toUpperCase() && !/^(?:$|[.:!]| [—–-])/.test(rest)) return written;
  if (verdict === "PASS" || /^(?: \([^()]*\))?[.!]?$/.test(rest)) return "";
  const end = written.indexOf(word, /^[^:]{0,30}\(/.test(written) && key ? written.indexOf(")") : 0) + word.length;
  return written.slice(end).replace(/^(?:[`_]+(?=[ :]))?[\]\s.:：,!—–-]*/, "");
}
