import { isObject, type Json } from "../read/json.ts";
import { type Entry, textOf } from "../read/outline.ts";
import { label } from "../read/plain.ts";
import type { Details, Finding } from "../types.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { type Field, findingOf } from "./fields.ts";
import { isAside, proseFindings, written } from "./prose.ts";

const LIST = /^(?:findings|issues|problems|comments|bugs|concerns|violations|blockers|blocking issues|reasons)$/;
const SUMMARY = /^(?:(?:executive |review )?summary|overall explanation|reason)$/;

/** The summary, and the findings of the most structured source that has any. A FAIL with none has its reason as one. */
export function readDetails(entries: Entry[], vocabulary: Vocabulary, failed: boolean): Details {
  const properties = entries.flatMap((entry) =>
    entry.kind === "json" && entry.value ? propertiesOf(entry.value) : [],
  );
  const named = (names: RegExp) => properties.flatMap(([key, value]) => (names.test(label(key)) ? value : []));
  const scalars = properties.filter((field): field is Field => typeof field[1] === "string");
  const statesVerdict = scalars.some(([key]) => vocabulary.keyKind(key) && !SUMMARY.test(label(key)));
  const tabled = entries.flatMap(tableFindings);
  const sources = [
    () => named(LIST).flatMap((item) => findingOf(fieldsOf("problem", item))),
    // A table often only sums up the findings that the prose gives with their places.
    () => (tabled.length > 0 && placed(tabled) >= placed(proseFindings(entries, vocabulary, false)) ? tabled : []),
    () => (failed && statesVerdict ? findingOf(scalars) : []),
    () => proseFindings(entries, vocabulary, failed),
  ];
  const findings = sources.reduce((found, source) => (found.length > 0 ? found : source()), [] as Finding[]);
  const summary = (named(SUMMARY).find((value) => typeof value === "string") ?? proseSummary(entries)).trim();
  const resolved = named(/^resolved$/).filter((id) => typeof id === "string");
  return { findings, ...(summary && { summary }), ...(resolved.length > 0 && { resolved }) };
}

const placed = (findings: Finding[]): number => findings.filter(({ file }) => file).length;

function tableFindings(entry: Entry): Finding[] {
  const [header = [], ...rows] = entry.kind === "table" && !isAside(entry) ? entry.rows : [];
  return rows.flatMap((row) => findingOf(row.map((cell, at): Field => [header[at] ?? "", cell])));
}

/** The properties of an object and of the objects nested in it, but not of those in its lists. */
function propertiesOf(json: Json): [string, Json][] {
  if (!isObject(json)) return Array.isArray(json) ? json.flatMap(propertiesOf) : [];
  return json.entries.flatMap(([key, value]) =>
    isObject(value) && !LIST.test(label(key)) ? propertiesOf(value) : [[key, value]],
  );
}

/** The text values of a finding, also those nested as in `{ location: { path, line } }`. */
function fieldsOf(name: string, value: Json): Field[] {
  if (typeof value === "string") return [[name, value]];
  return Array.isArray(value)
    ? value.flatMap((item) => fieldsOf(name, item))
    : value.entries.flatMap((entry) => fieldsOf(...entry));
}

/** The paragraph after "Summary", or the one with which Codex's own review opens. */
function proseSummary(entries: Entry[]): string {
  const labelled = entries.findIndex(({ words }) => SUMMARY.test(label(words.split(":", 1)[0] ?? "")));
  if (labelled < 0 && !entries.some(({ words }) => /^(?:full )?review comments?:$/i.test(words))) return "";
  const from = entries.slice(labelled < 0 ? 0 : labelled + Number(entries[labelled]?.level !== undefined));
  const end = from.findIndex((entry, index) => entry.level !== undefined || (index > 0 && entry.spaced));
  const paragraph = from.slice(0, end < 0 ? undefined : end).map((entry) => written(textOf(entry)));
  return paragraph.join(" ").replace(/^[\w ]*(?:summary|reason):/i, "");
}
