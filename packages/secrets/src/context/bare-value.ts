import type { Suspicion } from "../names.ts";
import { matchAt } from "../span.ts";
import { isRandom } from "../values.ts";
import { hasDigits, madeUp } from "./literals.ts";

export interface Assignment {
  name: string;
  /** The text between the start of the line and the name. */
  before: string;
  /** What joins the name to its value, such as `=` or `": `. */
  link: string;
  suspicion: Suspicion;
}

// A value is judged by its start, so that one long line of names costs linear time.
export const judgedLength = 200;
const firstWord = /(?:(?!\\[nr"])[^\s"'`]){1,200}/y;
const restOfLine = /(?:(?!\\[nr"]| #)[^\r\n]){1,200}/y;
const elementText = /[^<\]{\r\n]{1,4000}(?=<\/|\]\]>)/y;
// A line number or grep's prefix, indentation, the sign of a diff or a comment, then the name's namespace.
const lineStart = /(?:^|\\n)(?:\s*(?:\S+:\d+:|\d+[\t→:]))?[\s+#;-]*(?:export )?(?!self\.|this\.|cls\.)[\w.]*$/;
const connectionString = /\b(?:server|host|source|database|id|uid|\w*name|endpoint)=[^;]*; ?(?:User )?$/i;
const commandOption = /(?:--set |--from-literal=|-D|\b(?:user|host|dbname)=\S*[^\s,] )[\w.]*$/;

const keywords = new Set(
  `str string bytes int bool boolean number any unknown never void nil null none undefined true false yes no on off
  await new this self not typeof function async lambda yield value input object text required optional inherit read write
  passwd pwd other result default option options to is or and the flag for with argument was if in`.split(/\s+/),
);
const access = /^[!&*@(]*[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_#]|[([<]|::|->|\?(?:$|[,;)]))/;
const notAWord = /^(?:[{[(<]|\/.*\/|[&*!]+[A-Za-z_]+$|![01]|-{1,2}[a-z]|\.\.\.|0x|[\d._]{1,5}$)/;
const camelCase = /^_*[a-z]+(?:[A-Z][a-z]*)+$/;
const snakeCase = /^_\w+$|^[a-z]+(?:_+[a-z]+)+_*$/;
const constantOrType =
  /^[A-Z]+(?:_[A-Z]+)+$|^(?:[A-Z][a-z]*)*(?:Type|String|Str|Field|Token|Key|Schema|Buffer|Array|Like|Object|Options|Credentials?|Provider)$/;
const numberedVariable = /^(?:pass(?:word)?|token|key|secret|_\w*)\d$|\$\d+$/i;
const smallWord = /\b(?:the|a|an|to|of|for|is|if|or)\b/;

/** The value without quotes at `start`, if it is a literal, as in settings and commands, and not a piece of code. */
export function bareValue(text: string, start: number, assignment: Assignment): string | undefined {
  const { name, before, link } = assignment;
  if (/(?<!=)>$|CDATA\[$/.test(link)) return matchAt(elementText, text, start)?.[0];
  const word = matchAt(firstWord, text, start)?.[0];
  if (!word || /^\W*(?:[!=]=|\|\||\?\?|or |equals)/i.test(link)) return undefined;
  if (link === ":-" || (link === ":" && /\$\{[\w.]*$/.test(before)))
    return word[0] === "?" ? undefined : upTo(word, /}/);
  if (link === "=" && (/[?&]$/.test(before) || /&\w+=/.test(word))) return upTo(word, /[&#)<]/);
  if (link === "=" && connectionString.test(before)) return upTo(word, /^\{.*\}/.test(word) ? /(?<=\});/ : /;/);

  const ownsLine = lineStart.test(before) || link.includes("\n") || text.startsWith("\\n", start + word.length);
  const line = ownsLine ? matchAt(restOfLine, text, start)?.[0].trimEnd() : undefined;
  if (line && isPassphrase(line, link)) return line;
  const isShellName = name === name.toUpperCase() || name.startsWith("-") || commandOption.test(before);
  if (link.trim() === "" || (link === "=" && isShellName)) return shellValue(word, line === word, name);
  if (isExpression(word)) return undefined;
  return line === word && !/[,;]$/.test(word) ? settingValue(word, assignment) : inlineValue(word, ownsLine, before);
}

/** `NAME=value` and `--name value`, where a plain word is a literal. */
function shellValue(word: string, endsLine: boolean, name: string): string | undefined {
  const value = endsLine ? word : upTo(word, /;$|&&|[,)]+$/);
  const isCode =
    /^[<{[(](?:.*[>}\])]|[a-z_.]*$)|^\w+(?:\.\w+)*[([]|^(?:process|os|env|self|this|settings|config)\./.test(word);
  const isArgument = /[,)]$/.test(word) && (snakeCase.test(value) || constantOrType.test(value));
  const isUsageText = name.startsWith("-") && /^[A-Z_]+\W*$/.test(value);
  return isCode || isArgument || isUsageText || keywords.has(value.toLowerCase()) ? undefined : value;
}

/** A line that is only `name: value` or `name = value`, which may be a setting or a statement. */
function settingValue(word: string, { before, link }: Assignment): string | undefined {
  const value = word.replace(/[)}\]]+:?$/, "");
  if (keywords.has(value.toLowerCase()) || numberedVariable.test(value)) return undefined;
  if (isRandom(value) || hasDigits(value)) return word;
  const isStatement = link.includes("=") && (link !== "=" || /\s\s$/.test(before));
  const isName =
    (camelCase.test(value) && !madeUp.test(value)) ||
    constantOrType.test(value) ||
    (isStatement && snakeCase.test(value));
  return isName || value !== word || value.length < (isStatement ? 7 : 4) ? undefined : word;
}

/** Among other words or in code, only a value that cannot be a word or a variable is a literal. */
function inlineValue(word: string, ownsLine: boolean, before: string): string | undefined {
  const value = upTo(word, /[,;)}\]]|&(?=\w+=)|\.$/);
  if (isRandom(value)) return value;
  const inCode = /(?:const |let |var |this\.|self\.| \? [\w.]*)$/.test(before) || (ownsLine && /[,;)]$/.test(word));
  const isVariable = numberedVariable.test(value) || (inCode && /^[A-Za-z_$][\w$]*$/.test(value));
  return hasDigits(value) && !isVariable && !notAWord.test(value) ? value : undefined;
}

function isExpression(word: string): boolean {
  // `abc.Def91` reads like a property access, but its parts are not names.
  const isDottedSecret =
    !/[([<]|[,;)]$/.test(word) && hasDigits(word) && (isRandom(word) || /\d\d|[@!#%^]\w*$/.test(word));
  return (notAWord.test(word) && !isRandom(word)) || (access.test(word) && !isDottedSecret);
}

const isPassphrase = (line: string, link: string): boolean =>
  /^[a-z]+(?: [a-z]+){2,}$/.test(line) &&
  !smallWord.test(line) &&
  (link.includes(":") || /^(?:\w{4} ){3}\w{4}$|(?: \w+){11}/.test(line));

const upTo = (text: string, end: RegExp): string => text.split(end, 1)[0] ?? "";
