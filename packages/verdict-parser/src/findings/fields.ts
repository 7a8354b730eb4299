import { label } from "../read/plain.ts";
import type { Finding } from "../types.ts";
import { locate } from "./location.ts";
import { severityOf, splitSeverity } from "./severity.ts";

export type Field = [name: string, value: string];

/** What a name says that its value is. Most are known by their last word, as "Minimal fix" is. */
const ROLES = Object.entries({
  file: /^(?:\w+ ){0,2}(?:files?|filename|file name|path|locations?|where|file lines?)$/,
  line: /^(?:lines?|line (?:number|no|start|range)|start(?: line)?)$/,
  fix: /^(?:\w+ ){0,2}(?:fix|suggestion|recommendation|remedy|remediation|mitigation|solution|action)$/,
  problem:
    /^(?:problem|issue|finding|title|message|description|body|details?|reason|comment|summary|text|concern|bug|explanation|what)$/,
  severity: /^(?:severity|priority|level)$/,
  status: /^(?:status|state|result|verdict)$/,
  other: /^(?:confidence|risk|scope|category|impact)$/,
});
const NOTHING = /^(?:|n\/a|[-—–]|none(?! of)(?: .*)?|no (?:\w+ )?(?:issues?|findings?|problems?)(?: \w+)?)\.?$/i;
const CLOSED = /^\W*(?:pass|ok|closed|resolved|fixed)\W*$/i;

export const roleOf = (name: string): string | undefined => ROLES.find(([, names]) => names.test(label(name)))?.[0];

/** A finding from named values: the keys of an object, the columns of a row or the labels of a list item. */
export function findingOf(fields: Field[]): Finding[] {
  const given = fields
    .map(([name, value]) => ({ role: roleOf(name), value: value.trim() }))
    .filter(({ value }) => !NOTHING.test(value));
  const valuesOf = (role: string) => given.filter((field) => field.role === role).map(({ value }) => value);
  const sentences = valuesOf("problem").map((part, index, all) =>
    index === all.length - 1 || /[.!?:]$/.test(part) ? part : `${part}.`,
  );
  const { severity: tagged, rest: text } = splitSeverity(sentences.join(" "));
  if (!text || valuesOf("status").some((status) => CLOSED.test(status))) return [];

  const place = valuesOf("file")[0]?.replaceAll("*", "");
  const [, name, suffix] = /^(.*?)(?::(\d+)(?:[-–:]\d+)?)?$/s.exec(place?.replaceAll("`", "") ?? "") ?? [];
  // A lone path may be any text, and a longer field is searched.
  const named =
    place && /`.+`.|.`.+`|, |\blines? \d|\]\(|#L\d/i.test(place) ? locate(place) : { file: name, line: suffix };
  const { rest, ...mentioned } = locate(text);
  const file = (named.file && /^\S+$|\.\w+$|\//.test(named.file) ? named.file : undefined) ?? mentioned.file;
  const ownLine = /^[^\d-]*(\d+)/.exec(valuesOf("line")[0] ?? "")?.[1] ?? named.line;
  const line = Number(ownLine ?? (file === mentioned.file || (!mentioned.file && rest !== text) ? mentioned.line : 0));
  const severity = tagged ?? valuesOf("severity").map(severityOf).find(Boolean);
  const fix = valuesOf("fix").join("\n");
  const problem = rest || text;
  return [
    { ...(file && { file }), ...(line > 0 && { line }), ...(severity && { severity }), problem, ...(fix && { fix }) },
  ];
}
