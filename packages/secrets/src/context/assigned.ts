import { type Suspicion, secretWord, suspicionOf } from "../names.ts";
import { matchAt, type Span, tailSpan } from "../span.ts";
import { type Assignment, bareValue, judgedLength } from "./bare-value.ts";
import { isTranslation } from "./labels.ts";
import { linkAt } from "./links.ts";
import { isSecretLiteral } from "./literals.ts";
import { indentedLines, listItems } from "./yaml.ts";

const nameEnd = new RegExp(`(?:${secretWord.source})[\\w-]{0,60}`, "gi");
const nameStart = /(?<=(?:^|\\[nrt]|[^\w-])([\w-]{0,60}?))/y;
const lookBack = 100;
const maxLiterals = 100;

// What may stand between the operator and the quote: a line break, a conversion, a string's prefix.
const wrapper =
  /(?:\r?\n[+-]?[ \t]{0,40}(?!["'][\w-]*["']:|""")|\(\s{0,40}|\[\]byte\(|(?:new )?(?:Buffer\.from|String(?:::from)?|Secret\w*(?:::new)?|Some|aws\.String|bytes|TextEncoder\(\)\.encode)\()?(?:br|rb|[bruf@LN])?/y;
const literal = /(\\{0,3})("""|'''|["'`])(?:(?<="""|''')\r?\n[+-]?[ \t]*)?((?:(?!\1\2)(?:\\.|[^\\\r\n])){0,1000000})/y;
const fallback =
  /(?:[^\n;,=]|===?(?!=)){0,120}?(?:(?:\|\||\?\?|\?:| or| [?:]) {0,4}|(?:unwrap_or|orElse|\.default)\(|(?:env|environ\.get|ENV\.fetch)\(["']\w+["'], ?(?:default=)?)(?=["'])/y;
const listItem = /[[,]\s{0,80}(?=["'])/y;
const blockScalar = /[|>][+-]?(?=\r?\n)/y;
const comparedFirst = /(["'])([^"'\n]{3,60})\1(?: ?[!=]==? ?|\.equals\()[\w.$]*$/;

/** Literals that are given to, or compared with, a secret-like name. */
export function findAssigned(text: string): Span[] {
  const spans: Span[] = [];
  let covered = 0;
  for (const { 0: tail, index } of text.matchAll(nameEnd)) {
    if (index < covered) continue;
    const head = matchAt(nameStart, text, index)?.[1] ?? "";
    const name = head + tail;
    const suspicion = suspicionOf(name);
    if (!suspicion) continue;
    const [start, end] = [index - head.length, index + tail.length];
    const window = text.slice(Math.max(0, start - lookBack), start);
    const before = window.slice(window.lastIndexOf("\n") + 1);

    const [comparison = "", , compared = ""] = comparedFirst.exec(before) ?? [];
    const quote = start - comparison.length;
    if (isSecretLiteral(compared, suspicion)) spans.push([quote + 1, quote + 1 + compared.length]);

    const { link, isWeak } = linkAt(text, end, name, before) ?? {};
    // `PASS: name` is a test runner's line.
    if (link === undefined || (name === "PASS" && link === ": ")) continue;
    const assignment = { name, before, link, suspicion: isWeak ? "possible" : suspicion } as const;
    // An entry of a map, or a line of a `.properties` file.
    const isEntry = /^\\?["']? *(?::|=>|>)/.test(link) || /^[\s+-]*[a-z][\w.]*\.$/.test(before);
    for (const span of secretsAt(text, end + link.length, assignment)) {
      if (isEntry && isTranslation(keyIn(before) + name, text.slice(...span))) continue;
      spans.push(span);
      covered = span[1];
    }
  }
  return spans;
}

/** The part of a map's key that stands before the name: `form.label.` or `Rotate `. */
const keyIn = (before: string): string => /(?<=["'])\w[\w .]*$|[\w.]*$/.exec(before)?.[0] ?? "";

function secretsAt(text: string, start: number, assignment: Assignment): Span[] {
  const { before, link, suspicion } = assignment;
  const lowered = suspicion === "sure" ? "likely" : suspicion;
  const secrets = (spans: (Span | undefined)[], level: Suspicion) =>
    spans.filter((span): span is Span => span !== undefined && isSecretLiteral(text.slice(...span), level));
  // After "the password is", a plain word is more often a state than a secret.
  const inProse = / (?:is|to) $/.test(link);

  const opening = start + (matchAt(wrapper, text, start)?.[0].length ?? 0);
  const quoted = literalAt(text, opening);
  if (quoted)
    return closesString(text, opening, before + link)
      ? []
      : secrets([quoted], inProse && text[opening] === "`" ? lowered : suspicion);
  if (text[start] === "[") return secrets(literalsAfter(listItem, text, start), lowered);
  const items = link === ":" ? listItems(text, start) : [];
  if (items.length > 0) return secrets(items, /passwords$/i.test(assignment.name) ? lowered : "possible");

  const scalar = link.includes(":") && matchAt(blockScalar, text, start);
  if (scalar) {
    const lines = indentedLines(text, start + scalar[0].length, before.replace(/^[+-]/, "").length);
    return secrets(lines, suspicion).filter(([from]) => !text.startsWith("-----", from));
  }
  const bare = bareValue(text, start, assignment);
  if (bare) {
    if (!isSecretLiteral(bare, inProse ? lowered : suspicion)) return [];
    const end = start + bare.length;
    return [[start, bare.length === judgedLength ? end + (matchAt(/[^\s"'`]*/y, text, end)?.[0].length ?? 0) : end]];
  }
  return /[!=]=/.test(link) ? [] : secrets(literalsAfter(fallback, text, start), suspicion);
}

function literalAt(text: string, position: number): Span | undefined {
  const match = matchAt(literal, text, position);
  return match ? tailSpan(match) : undefined;
}

/** In `"password: " + value`, the quote after the name ends a string instead of starting one. */
function closesString(text: string, position: number, before: string): boolean {
  const isInside = before.split(text[position] ?? "").length % 2 === 0;
  return isInside && /^(?:[\s,;)+.}\]]|$)/.test(text.slice(position + 1, position + 2));
}

/** The run of literals that each follow the `lead`. */
function literalsAfter(lead: RegExp, text: string, position: number): Span[] {
  const spans: Span[] = [];
  let gap = matchAt(lead, text, position);
  while (gap) {
    const span = literalAt(text, gap.index + gap[0].length);
    if (!span) break;
    spans.push(span);
    gap = spans.length < maxLiterals ? matchAt(lead, text, span[1] + 1) : null;
  }
  return spans;
}
