import type { Block } from "../read/blocks.ts";
import type { Finding } from "../types.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { type Field, findingOf, roleOf } from "./fields.ts";
import { locate } from "./location.ts";
import { readProseLine, type Section, type TextLine } from "./prose-line.ts";

/** A list item or a paragraph, with the lines that belong to it. */
interface Passage {
  fields: Field[];
  roles: Set<string | undefined>;
  listed: boolean;
  indent: number;
  section: Section;
}

/** The findings of a prose reply. Unless it `failed`, only what stands under a heading such as "Findings" is one. */
export function proseFindings(blocks: Block[], vocabulary: Vocabulary, failed: boolean): Finding[] {
  const passages = readPassages(blocks, vocabulary).filter(({ section }) => section !== "aside");
  const titled = passages.filter(({ section }) => section === "findings");
  const candidates = titled.length > 0 || !failed ? titled : passages;
  const listed = candidates.filter((passage) => passage.listed);
  const findings = (listed.length > 0 ? listed : candidates).flatMap(({ fields }) => findingOf(fields));
  if (listed.length > 0 || titled.length > 0) return findings;
  const placed = findings.filter(({ file, line }) => file ?? line);
  return placed.length > 1 ? placed : findingOf(candidates.flatMap(({ fields }) => fields));
}

function readPassages(blocks: Block[], vocabulary: Vocabulary): Passage[] {
  const passages: Passage[] = [];
  let section: Section = "other";
  let file: string | undefined;
  let current: Passage | undefined;
  for (const block of blocks) {
    const last = current?.fields.at(-1);
    if (block.kind === "code" && last && roleOf(last[0]) === "fix") last[1] += `\n${block.text}`;
    const line = block.kind === "line" ? readProseLine(block.text, vocabulary) : undefined;
    if (!line) continue;
    if (line.kind !== "text") {
      if (line.kind === "section") section = line.section;
      file = line.kind === "file" ? line.file : undefined;
      current = undefined;
      continue;
    }
    if (!current || !belongs(line, current, block.spaced)) {
      const fields: Field[] = file ? [["file", file]] : [];
      current = { fields, roles: new Set(), listed: line.listed, indent: line.indent, section };
      passages.push(current);
    } else if (last && isWrapped(line, current, last)) {
      last[1] += ` ${line.fields.shift()?.[1]}`;
    }
    current.roles.add(line.role);
    for (const field of line.fields) current.fields.push(field);
  }
  return passages;
}

function belongs({ role, listed, indent, fields }: TextLine, passage: Passage, spaced: boolean): boolean {
  if (indent < 0) return false;
  if (passage.indent < 0) return true;
  if (role) return !passage.roles.has(role) && !(role === "file" && (spaced || !passage.listed));
  if (indent > passage.indent) return passage.listed || !listed;
  return !listed && !spaced && !locate(fields[0]?.[1] ?? "").file;
}

/** Whether the line goes on with the field before it. */
function isWrapped({ role, listed }: TextLine, passage: Passage, [name]: Field): boolean {
  const lastRole = roleOf(name);
  return !role && !listed && (lastRole === "fix" || (lastRole === "problem" && passage.indent >= 0));
}
