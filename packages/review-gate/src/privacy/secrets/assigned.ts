import { bareValue, type Holder } from "./bare-value.ts";
import { type Suspicion, secretWord, suspicionOf } from "./names.ts";
import { matchAt, type Span } from "./span.ts";
import { isSecretLiteral } from "./values.ts";

const nameEnd = new RegExp(`(?:${secretWord.source})[\\w-]{0,60}`, "gi");
const nameStart = /(?<=(?:^|\\[nrt]|[^\w-])([\w-]{0,60}?))/y;
const closing = String.raw`(?:\\{0,3}["'\x60]|\*\*)?[\])]?`;
const type = String.raw`[?!]?: ?&?(?:'static )?[A-Za-z][\w.[\]<>|?, ]{0,40}?(?= =)| string(?= =)|\[\d*\]`;
const operator = new RegExp(
  String.raw`${closing}(?:${type})?[ \t]{0,40}(?:[!=]==?|=>|:=|:-(?=\S)|<-|(?:\?\??|\|\|)?=|:(?!:)(?:\*\*)?|\|\||\?\?|(?<= )(?:or|is|to) |\.[eE]quals\()[ \t]{0,40}`,
  "y",
);
// `name: DB_PASSWORD` and then `value: …`, as Kubernetes, XML settings and Terraform write it.
const pairedValue =
  /\\?["']?(?:<\/\w+>)?[,\s{+-]{1,80}(?:(?:type|sensitive|description) +=.{1,120}\n[\s+-]{1,40}){0,3}(?:\\?["']?(?:value|default)\\?["']? {0,20}[:=] ?|<value>)/iy;
const setter =
  /(?:(?:getenv|env|environ\.get|fetch|define|setdefault|set\w*|put\w*|add\w*|getProperty|getOrDefault)\(\\?["'][\w.]*)$/i;
const directive = /(?:\b(?:ENV|ARG|setenv|setx|set(?: -\w+)?|define) +(?:\S*[.:/])?)$/;
const wrapper =
  /(?:\r?\n[+-]?[ \t]{0,40}|\(\s{0,40}|\[\]byte\(|(?:new )?(?:Buffer\.from|String(?:::from)?|Secret\w*(?:::new)?|Some|bytes|TextEncoder\(\)\.encode)\()?(?:[bruf@LN]|br|rb)?/y;
const literal = /(\\{0,3})("""|'''|["'`])((?:(?!\1\2)(?:\\.|[^\\\r\n])){0,8000})/y;
const fallback =
  /[^\n;,]{0,120}?(?:(?:\|\||\?\?|\?:| or) {0,4}|(?:unwrap_or|orElse|\.default)\(|(?:env|environ\.get|ENV\.fetch)\(["']\w+["'], ?(?:default=)?)(?=["'`])/y;
const listItem = /[[,]\s{0,80}(?=["'])/y;
const yoda = /(["'])([^"'\n]{3,60})\1(?: ?[!=]==? ?|\.equals\()[\w.$]*$/;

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
    const start = index - head.length;
    const window = text.slice(Math.max(0, start - 100), start);
    const before = window.slice(window.lastIndexOf("\n") + 1);
    for (const span of valuesOf(text, index + tail.length, { name, before, suspicion })) {
      spans.push(span);
      covered = span[1];
    }
    const compared = /==|!=|\.equals\(/.test(before) && yoda.exec(before);
    if (compared && isSecretLiteral(compared[2] ?? "", suspicion)) {
      const from = start - compared[0].length + 1;
      spans.push([from, from + (compared[2] ?? "").length]);
    }
  }
  return spans;
}

function valuesOf(text: string, position: number, holder: Holder): Span[] {
  if (/(?:\? ["']|typeof [\w.]*|case ["'])$/.test(holder.before)) return [];
  const link = linkAt(text, position, holder);
  if (link === undefined) return [];
  const start = position + link.length;
  // In prose and comparisons, a plain word is more often a state than a secret.
  const suspicion = holder.suspicion === "sure" && / (?:is|to) $/.test(link) ? "likely" : holder.suspicion;
  const secretAt = (at: number): Span[] => {
    const span = literalAt(text, at);
    return span && isSecretLiteral(text.slice(...span), suspicion) ? [span] : [];
  };

  const opening = start + (matchAt(wrapper, text, start)?.[0].length ?? 0);
  if (literalAt(text, opening)) return closesString(text, opening, holder, link) ? [] : secretAt(opening);
  if (text[start] === "[") return listAt(text, start, suspicion === "sure" ? "likely" : suspicion);
  const bare = bareValue(text, start, { ...holder, suspicion }, link);
  if (bare.length > 0) return bare;
  const expression = matchAt(fallback, text, start)?.[0];
  return expression && !/==|!=/.test(link + expression) ? secretAt(start + expression.length) : [];
}

/** What joins the name to its value. */
function linkAt(text: string, position: number, { name, before }: Holder): string | undefined {
  const at = (pattern: RegExp) => matchAt(pattern, text, position)?.[0];
  if (/<(?:[\w.]+:)?$/.test(before)) return at(/(?: [^<>\n]{0,100})?>(?:<!\[CDATA\[)?/y);
  if (/(?:name|key|variable)\\?["']?[ :=>]{1,3}\\?["']?[\w.:]*$/i.test(before)) {
    const paired = at(pairedValue) ?? at(/["']>/y);
    if (paired) return paired;
  }
  if (setter.test(before)) return at(/\\?["'](?:, ?(?:default=)?|\) (?:or|\|\||\?\?) )/y) ?? at(operator);
  if (name.startsWith("--") && !/^--(?:no|ask|with)-/.test(name) && !name.endsWith("-"))
    return at(/["'], ?(?=["'][^-])|=| +(?!-)/y) ?? at(operator);
  if (directive.test(before)) return at(operator) ?? at(/ +/y);
  return (
    at(operator) ?? (/^(?:set|with)[A-Z_]|^With/.test(name) || before.endsWith(".") ? at(/\((?=["'])/y) : undefined)
  );
}

function literalAt(text: string, position: number): Span | undefined {
  const match = matchAt(literal, text, position);
  if (!match) return undefined;
  const end = position + match[0].length;
  return [end - (match[3] ?? "").length, end];
}

/** In `"password: " + value`, the quote after the name ends a string instead of starting one. */
function closesString(text: string, position: number, { before }: Holder, link: string): boolean {
  const quote = text[position] ?? "";
  const isInside = (before + link).split(quote).length % 2 === 0;
  return isInside && /^(?:\s|[,;)+.}\]]|$)/.test(text.slice(position + 1, position + 2));
}

function listAt(text: string, position: number, suspicion: Suspicion): Span[] {
  const spans: Span[] = [];
  let at = position;
  for (let gap = matchAt(listItem, text, at); gap; gap = matchAt(listItem, text, at)) {
    const span = literalAt(text, at + gap[0].length);
    if (!span) break;
    if (isSecretLiteral(text.slice(...span), suspicion)) spans.push(span);
    at = span[1] + 1;
  }
  return spans;
}
