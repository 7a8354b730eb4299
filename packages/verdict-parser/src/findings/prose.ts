import type { Block } from "../read/blocks.ts";
import { heading, listMarker, plain } from "../read/plain.ts";
import type { Finding } from "../types.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { type Field, findingOf, roleOf } from "./fields.ts";
import { locate } from "./location.ts";

interface Passage {
  fields: Field[];
  listed: boolean;
  section: "findings" | "aside" | "other";
}

const findingsTitle =
  /^(?:\w+ )?(?:findings|issues|problems|bugs|concerns|blockers|defects)(?: found)?(?: \(\d+\))?:?$/i;
const asideTitle = /^(?:what (?:is|looks|works)|strengths|positives?|good|checked|verified|resolved|fixed|previous)\b/i;
const labelled = /^([a-z][a-z ]{1,20}): ?(.*)$/is;
const inlineLabel = /(?<=[.;,|—–)`-]) (?=(?:suggested fix|fix|suggestion|problem|issue|line): )/i;
const remark = /^(?:severity|priority|confidence|risk|scope|category|impact)$/i;

/** The findings of a prose reply. Unless it `failed`, only what stands under a heading such as "Findings" is one. */
export function proseFindings(blocks: Block[], vocabulary: Vocabulary, failed: boolean): Finding[] {
  const passages = readPassages(blocks, vocabulary).filter(({ section }) => section !== "aside");
  const findingsIn = (test: (passage: Passage) => boolean) =>
    passages.filter(test).flatMap(({ fields }) => findingOf(fields));
  const hasList = passages.some(({ section, listed }) => section === "findings" && listed);
  const titled = findingsIn(({ section, listed }) => section === "findings" && (listed || !hasList));
  if (titled.length > 0 || !failed) return titled;
  const listed = findingsIn((passage) => passage.listed);
  if (listed.length > 0) return listed;
  const paragraphs = findingsIn(() => true);
  const placed = paragraphs.filter(({ file, line }) => file ?? line);
  return placed.length > 0 ? placed : findingOf(passages.flatMap(({ fields }) => fields));
}

function readPassages(blocks: Block[], vocabulary: Vocabulary): Passage[] {
  const passages: Passage[] = [];
  let section: Passage["section"] = "other";
  let sectionFile: string | undefined;
  let current: (Passage & { indent: number; roles: Set<string | undefined> }) | undefined;
  for (const block of blocks) {
    const lastField = current?.fields.at(-1);
    if (block.kind === "code" && lastField && roleOf(lastField[0]) === "fix") lastField[1] += `\n${block.text}`;
    if (block.kind !== "line") continue;
    const title = plain(block.text);
    const isHeading = heading.test(block.text);
    const written = block.text
      .replace(/^[\s>#]*/, "")
      .replace(listMarker, "")
      .replace(/\*\*|<\/?(?:b|p|li|reason|summary)>/g, "")
      .trim();
    const text = withoutVerdict(written, title, vocabulary);
    const isNumberedHeading =
      isHeading && (section === "findings" || /^\W*\d/.test(block.text)) && /\d/.test(block.text);
    const { file } = isHeading || title.endsWith(":") ? locate(written) : { file: undefined };
    if (file && written.replace(/[`:]/g, "") === file) {
      [sectionFile, current] = [file, undefined];
    } else if (
      findingsTitle.test(title) ||
      (!isNumberedHeading &&
        roleOf(title) !== "fix" &&
        (isHeading || (title.endsWith(":") && asideTitle.test(title))) &&
        (text === written || !text))
    ) {
      section = findingsTitle.test(title) ? "findings" : asideTitle.test(title) ? "aside" : "other";
      [sectionFile, current] = [undefined, undefined];
    } else if (text && title) {
      const fields = text.split(inlineLabel).flatMap(fieldOf);
      const role = labelled.test(text) ? roleOf(labelled.exec(text)?.[1] ?? "") : undefined;
      if (fields.length === 0) continue;
      const listed = listMarker.test(block.text) || isNumberedHeading;
      const indent = isNumberedHeading ? -1 : block.text.length - block.text.trimStart().length;
      const continues = role
        ? !current?.roles.has(role) && !(role === "file" && block.spaced && current?.indent !== -1)
        : current &&
          !isNumberedHeading &&
          (indent > current.indent ? current.listed || !listed : !listed && !block.spaced && !locate(text).file);
      if (!current || !continues) {
        current = { fields: sectionFile ? [["file", sectionFile]] : [], listed, section, indent, roles: new Set() };
        passages.push(current);
      } else if (!role && lastField && roleOf(lastField[0]) !== "file" && !listed && current.indent >= 0) {
        lastField[1] += ` ${fields.shift()?.[1]}`;
      }
      current.roles.add(role);
      current.listed ||= role === "file" && listed;
      for (const field of fields) current.fields.push(field);
    }
  }
  return passages;
}

function fieldOf(text: string): Field[] {
  const [, name = "", value = ""] = labelled.exec(text) ?? [];
  if (remark.test(name)) return [];
  return [
    roleOf(name) ? [name, value.replace(/(?:[,;|]| [—–-])$/, "")] : ["problem", text.replace(/(?:[,;|]| [—–-])$/, "")],
  ];
}

/** What a line says after its verdict: the reason of `FAIL: reason`, and nothing of `PASS: a check`. */
function withoutVerdict(written: string, line: string, vocabulary: Vocabulary): string {
  const key = vocabulary.leadingKey(line);
  const found = vocabulary.leadingWord(key ? key.rest.replace(/^(?: \([^()]*\)| is)?[ :=—–-]*/, "") : line);
  if (!found || (found.word !== found.word.toUpperCase() && !/^(?:$|[.:!]| [—–-])/.test(found.rest))) {
    return /: (?:PASS|OK)\.?$/.test(line) || (key && /^:?$/.test(key.rest)) ? "" : written;
  }
  if (found.verdict === "PASS" || !found.rest) return "";
  return written
    .slice(written.lastIndexOf(found.word, written.length - found.rest.length) + found.word.length)
    .replace(/^(?:[`_](?= |:|$))?[\]\s.:：,!—–-]*/, "");
}
