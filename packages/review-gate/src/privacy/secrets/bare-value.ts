import type { Suspicion } from "./names.ts";
import { matchAt, type Span } from "./span.ts";
import { hasDigits, isRandom, isSecretLiteral } from "./values.ts";

export interface Holder {
  name: string;
  /** The text between the start of the line and the name. */
  before: string;
  suspicion: Suspicion;
}

const word = /(?:(?!\\[nr"])[^\s"'`]){1,4000}/y;
const restOfLine = /(?:(?!\\[nr"]| #)[^\r\n]){1,4000}/y;
const blockScalar = /[|>][+-]?(?=\r?\n)/y;
const indentedLine = /(\r?\n[+-]?( {1,200}))(\S[^\r\n]*)/y;
// Indentation, a diff's sign, a comment's sign, a line number or grep's prefix, then the name's namespace.
const lineStart = /(?:^|\\n)(?:\S+:\d+:|\s*\d+[\t→:])?[\s+#;-]*(?:export )?(?!self\.|this\.|cls\.)[\w.]*$/;
const expression =
  /^[!&*@(]*[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_#]|[([<]|::|->|\?(?:$|[,;)]))|^(?:[{[(<]|\$[({]|[/!|>=~?.:-]+$|\/.*\/|[&*!]+[A-Za-z_]+$|-{1,2}[a-z]|\.\.\.)/;
const keyword =
  /^(?:str|string|bytes|int|bool|boolean|number|any|unknown|never|void|nil|null|none|undefined|true|false|yes|no|on|off|await|new|this|self|not|typeof|function|async|lambda|yield|value|input|object|text|required|optional|inherit|read|write|passwd|pwd|other|result|default|option|options)$/i;
const identifier =
  /^_*[a-z]+(?:_+[a-z]+|[A-Z][a-z]*)+_*$|^_\w+$|^[A-Z]+(?:_[A-Z]+)+$|^(?:[A-Z][a-z]*)*(?:Type|String|Str|Field|Token|Key|Schema|Buffer|Array|Like|Object|Options|Credentials?|Provider)$|^(?:Password|Secret)$/;

/** A value without quotes. In settings and commands it is a literal; in source code it is a variable or an expression. */
export function bareValue(text: string, start: number, holder: Holder, link: string): Span[] {
  const { name, before, suspicion } = holder;
  const spanOf = (value: string, level = suspicion): Span[] =>
    isSecretLiteral(value, level) ? [[start, start + value.length]] : [];
  const scalar = link.includes(":") && matchAt(blockScalar, text, start);
  if (scalar) return blockLines(text, start + scalar[0].length, holder);
  if (/(?<!=)>$|CDATA\[$/.test(link))
    return spanOf(
      matchAt(/[^<\]{\r\n]{1,4000}(?=<\/|\]\]>)/y, text, start)?.[0] ?? "",
      /[A-Z].*[a-z]/.test(name) && before.includes("{") ? "likely" : suspicion,
    );
  const whole = matchAt(word, text, start)?.[0];
  if (!whole) return [];

  if (link === ":-") return spanOf(whole.split("}", 1)[0] ?? "");
  if (link === "=" && /[?&]$/.test(before))
    return spanOf(
      whole.split(/[&#)<]/, 1)[0] ?? "",
      suspicion === "possible" && /^\w{20,}/.test(whole) ? "likely" : suspicion,
    );
  if (
    link === "=" &&
    /\w=[^;]*; ?$/.test(before) &&
    /^[A-Z]|^p/.test(name) &&
    /(?:server|host|source|database|id|uid|name|endpoint)=/i.test(before)
  )
    return spanOf(whole.split(";", 1)[0] ?? "", suspicion === "likely" ? "sure" : suspicion);

  const line = matchAt(restOfLine, text, start)?.[0].trimEnd() ?? "";
  const ownsLine = lineStart.test(before);
  const isCapitals = name === name.toUpperCase();
  const isCode = expression.test(whole) && !isDottedSecret(whole);
  const isShell =
    link === "="
      ? isCapitals ||
        name.startsWith("-") ||
        /(?:-D|--set |--from-literal=|\b(?:user|host|dbname)=\S*[^\s,] )[\w.]*$/.test(before)
      : link.trim() === "";
  if (isShell) {
    const value = ownsLine && line === whole ? whole : (whole.split(/;$|&&|[,)]+$/, 1)[0] ?? "");
    if (
      /^[$<{[(]\W|^[<{[(]|^\w+(?:\.\w+)*[([]|^(?:process|os|env|self|this|settings|config)\./.test(whole) ||
      keyword.test(value)
    )
      return [];
    // Usage text reads `--password PASSWORD` or `--token to use`.
    if (
      name.startsWith("-") &&
      (/^[A-Z_]+\W*$/.test(value) || /^(?:to|is|or|and|the|flag|for|with|argument|was|if|in)$/.test(value))
    )
      return [];
    return value !== whole && identifier.test(value)
      ? []
      : spanOf(value, name.startsWith("--") && suspicion === "likely" && value.length > 11 ? "sure" : suspicion);
  }
  if (isCode || /^[!=]=|\|\||\?\?|or |equals/.test(link.trimStart())) return [];

  const value = whole.replace(/[,;)}\].]+$/, "");
  if (keyword.test(value) || /^[\d._]{1,5}$|^0x/.test(value)) return [];
  const isWord = /^[A-Za-z_$][\w$]*$/.test(value);
  if (
    isWord &&
    !isRandom(value) &&
    (!hasDigits(value) || /^(?:pass(?:word)?|token|key|secret|_\w*)\d$|\$\d+$/i.test(value))
  ) {
    const isSetting = ownsLine && line === value && !identifier.test(value) && value.length >= 5;
    const isPhrase =
      ownsLine &&
      link.includes(":") &&
      /^[a-z]+(?: [a-z]+){2,}$/.test(line) &&
      !/\b(?:the|a|an|to|of|for|is|if|or)\b/.test(line);
    return isSetting ? spanOf(value) : isPhrase ? spanOf(line) : [];
  }
  if (ownsLine && line === whole && !/[,;]$/.test(whole)) return spanOf(whole);
  const isStatement =
    isWord &&
    !isRandom(value) &&
    (/(?:const|let|var|this\.|self\.) ?$/.test(before) || (/[,;)]$/.test(whole) && ownsLine));
  return isStatement || !(hasDigits(value) || isRandom(value)) ? [] : spanOf(value);
}

/** `abc.Def9x…` reads like a property access, but its parts are not names. */
const isDottedSecret = (value: string): boolean =>
  !/[([<]/.test(value) &&
  (isRandom(value) || /\d{2}|[@!#%^]\w*$/.test(value)) &&
  hasDigits(value) &&
  !/[,;)]$/.test(value);

/** The lines under `password: |`. */
function blockLines(text: string, position: number, { before, suspicion }: Holder): Span[] {
  const spans: Span[] = [];
  const indent = before.replace(/^[+-]/, "").length;
  let at = position;
  for (let line = matchAt(indentedLine, text, at); line; line = matchAt(indentedLine, text, at)) {
    const [whole, gap = "", spaces = "", value = ""] = line;
    if (spaces.length <= indent) break;
    if (!value.startsWith("-----") && isSecretLiteral(value, suspicion))
      spans.push([at + gap.length, at + whole.length]);
    at += whole.length;
  }
  return spans;
}
