import { isObject, type Json } from "../read/json.ts";
import { label } from "../read/plain.ts";
import type { Finding } from "../types.ts";
import { locate } from "./location.ts";

export type Field = [name: string, value: string];

const roles = {
  file: /^(?:file|file ?name|(?:absolute |relative )?(?:file )?path|location|where|file line)$/,
  line: /^(?:lines?|line (?:number|no|start|range)|start(?: line)?)$/,
  problem:
    /^(?:problem|issue|finding|title|message|description|body|details?|reason|comment|summary|text|concern|bug|explanation)$/,
  fix: /^(?:(?:suggested |recommended |proposed |how to )?fix|suggestion|recommendation|remedy|remediation|solution)$/,
};
const listKey = /^(?:findings|issues|problems|comments|bugs|concerns|violations|blockers|blocking issues|reasons)$/;
const nothing = /^(?:|none|n\/a|[-—–]|no (?:issues?|findings?|problems?)(?: found)?)\.?$/i;

export const roleOf = (name: string): string | undefined =>
  Object.entries(roles).find(([, names]) => names.test(label(name)))?.[0];

/** A finding from named values: the keys of an object, the columns of a row or the labels of a list item. */
export function findingOf(fields: Field[]): Finding[] {
  const given = fields
    .map(([name, value]) => ({ role: roleOf(name), value: value.trim() }))
    .filter(({ value }) => !nothing.test(value));
  const valuesOf = (role: string) => given.filter((field) => field.role === role).map(({ value }) => value);
  const text = valuesOf("problem").reduce(
    (all, part) => (all ? `${all}${/[.!?:]$/.test(all.slice(-1)) ? "" : "."} ${part}` : part),
    "",
  );
  if (!text) return [];

  const [place] = valuesOf("file");
  const [, name, suffix] = /^(.*?)(?::(\d+)(?:[-–:]\d+)?)?$/s.exec(place?.replace(/[`*]/g, "") ?? "") ?? [];
  const named = place && /\blines? \d|\]\(|#L\d/i.test(place) ? locate(place) : { file: name, line: suffix };
  const { rest, ...mentioned } = locate(text);
  const file = named.file || mentioned.file;
  const line = Number(
    /^[^\d-]*(\d+)/.exec(valuesOf("line")[0] ?? "")?.[1] ??
      named.line ??
      (file === mentioned.file || !mentioned.file ? mentioned.line : 0),
  );
  const fix = valuesOf("fix").join("\n");
  return [
    {
      ...(file && { file }),
      ...(line > 0 && { line }),
      problem: ((!place || !mentioned.file) && rest) || text,
      ...(fix && { fix }),
    },
  ];
}

export function tableFindings([header = [], ...rows]: string[][]): Finding[] {
  const columns = header.map((name, index) => ({ name, index })).filter(({ name }) => roleOf(name));
  const passes = (row: string[]) => row.some((cell) => /^\W*(?:pass|ok)\W*$/i.test(cell));
  return rows
    .filter((row) => !passes(row))
    .flatMap((row) =>
      findingOf(columns.filter(({ index }) => index < row.length).map(({ name, index }) => [name, row[index] ?? ""])),
    );
}

export function jsonFindings(value: Json): Finding[] {
  if (Array.isArray(value)) return value.flatMap(jsonFindings);
  if (!isObject(value)) return [];
  return value.entries.flatMap(([key, field]) => {
    if (!listKey.test(label(key))) return isObject(field) ? jsonFindings(field) : [];
    return (Array.isArray(field) ? field : [field]).flatMap((item) => findingOf(jsonFields("problem", item)));
  });
}

/** The text values of an object, also those nested as in `{ location: { path, line } }`. */
export function jsonFields(name: string, value: Json): Field[] {
  if (typeof value === "string") return [[name, value]];
  return Array.isArray(value)
    ? value.flatMap((item) => jsonFields(name, item))
    : value.entries.flatMap(([key, field]) => jsonFields(key, field));
}
