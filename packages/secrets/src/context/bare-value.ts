import type { Suspicion } from "../names.ts";
import { matchAt } from "../span.ts";
import { isRandom } from "../values.ts";
import { madeUp } from "./labels.ts";
import { hasDigits } from "./literals.ts";

export interface Assignment {
  name: string;
  /** The text between the start of the line and the name. */
  before: string;
  /** What joins the name to its value, such as `=` or `": `. */
  link: string;
  suspicion: Suspicion;
}

/** An assignment with what follows its link. */
interface Unquoted extends Assignment {
  /** Up to the first space or quote. */
  word: string;
  /** Up to the end of the line, when nothing but the assignment is on it. */
  line: string | undefined;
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

interface Syntax {
  name: string;
  applies(found: Unquoted): boolean;
  /** The literal, or nothing when what stands there is code. */
  value(found: Unquoted): string | undefined;
}

const none = () => undefined;

/** The syntaxes in which a value has no quotes. The first that applies decides. */
const SYNTAXES: Syntax[] = [
  {
    name: "comparison or alternative",
    applies: ({ link }) => /^\W*(?:[!=]=|\|\||\?\?|or |equals)/i.test(link),
    value: none,
  },
  {
    name: "default of a shell or Spring variable",
    applies: ({ link, before }) => link === ":-" || (link === ":" && /\$\{[\w.]*$/.test(before)),
    value: ({ word }) => (word[0] === "?" ? undefined : upTo(word, /}/)),
  },
  {
    name: "query or form parameter",
    applies: ({ link, before, word }) => link === "=" && (/[?&]$/.test(before) || /&\w+=/.test(word)),
    value: ({ word }) => upTo(word, /[&#)<]/),
  },
  {
    name: "connection string",
    applies: ({ link, before }) => link === "=" && connectionString.test(before),
    value: ({ word }) => upTo(word, /^\{.*\}/.test(word) ? /(?<=\});/ : /;/),
  },
  {
    name: "passphrase",
    applies: ({ line, link }) => line !== undefined && isPassphrase(line, link),
    value: ({ line }) => line,
  },
  {
    name: "shell variable or option",
    applies: ({ name, link, before }) =>
      /^[\s\\+-]*$/.test(link) ||
      (link === "=" && (name === name.toUpperCase() || name.startsWith("-") || commandOption.test(before))),
    value: shellValue,
  },
  { name: "expression", applies: ({ word }) => isExpression(word), value: none },
  { name: "setting", applies: ({ line, word }) => line === word && !/[,;]$/.test(word), value: settingValue },
  { name: "among other words", applies: () => true, value: inlineValue },
];

/** The value without quotes at `start`, if it is a literal, as in settings and commands, and not a piece of code. */
export function bareValue(text: string, start: number, assignment: Assignment): string | undefined {
  const { before, link } = assignment;
  const isElement = /(?<!=)>$|CDATA\[$/.test(link);
  const word = matchAt(isElement ? elementText : firstWord, text, start)?.[0];
  if (!word || isElement) return word;
  const ownsLine = lineStart.test(before) || link.includes("\n") || text.startsWith("\\n", start + word.length);
  const found = { ...assignment, word, line: ownsLine ? matchAt(restOfLine, text, start)?.[0].trimEnd() : undefined };
  return SYNTAXES.find(({ applies }) => applies(found))?.value(found);
}

const keywords = new Set(
  `str string bytes int bool boolean number any unknown never void nil null none undefined true false yes no on off
  await new this self not typeof function async lambda yield value input object text required optional inherit read write
  passwd pwd other result default option options to is or and the flag for with argument was if in`.split(/\s+/),
);

/** Words that are pieces of code. */
const CODE = {
  access: /^[!&*@(]*[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_#]|[([<]|::|->|\?(?:$|[,;)]))/,
  structLiteral: /^[&*]?[A-Za-z_][\w.]*\{(?:$|\}|\w+:)/,
  operand: /^(?:[{[(<]|\/.*\/|[&*!]+[A-Za-z_]+$|![01]|-{1,2}[a-z]|\.\.\.|0x|[\d._]{1,5}$)/,
  camelCase: /^_*[a-z]+(?:[A-Z][a-z]*)+$/,
  snakeCase: /^_\w+$|^[a-z]+(?:_+[a-z]+)+_*$/,
  constant: /^[A-Z]+(?:_[A-Z]+)+$/,
  type: /^(?:[A-Z][a-z]*)*(?:Type|Str|String|Field|Token|Key|Schema|Buffer|Array|Like|Object|Options|Provider)$/,
  credentialType:
    /^(?:[A-Z][a-z]*\d*)?(?:[A-Z][a-z]+)*(?:Credentials?|Digest|Hash|(?:Private|Signing)Key)$|^(?:[A-Z][a-z]{2,})+V\d$/,
  numberedVariable: /^(?:pass(?:word)?|token|key|secret|_\w*)\d$|\$\d+$/i,
  bracketed: /^[<{[(](?:.*[>}\])]|[a-z_.]*$)/,
  callOrLookup: /^\w+(?:\.\w+)*[([]|^(?:process|os|env|self|this|settings|config)\./,
};

const isCode = (word: string, ...kinds: (keyof typeof CODE)[]): boolean => kinds.some((kind) => CODE[kind].test(word));

/** `NAME=value` and `--name value`, where a plain word is a literal. */
function shellValue({ word, line, name }: Unquoted): string | undefined {
  const value = line === word ? word : upTo(word, /;$|&&|[,)]+$/);
  const isArgument = /[,)]$/.test(word) && isCode(value, "snakeCase", "constant", "type", "credentialType");
  const isUsageText = name.startsWith("-") && /^[A-Z_]+\W*$/.test(value);
  const isOther = isArgument || isUsageText || keywords.has(value.toLowerCase());
  return isOther || isCode(word, "bracketed", "callOrLookup") ? undefined : value;
}

/** A line that is only `name: value` or `name = value`, which may be a setting or a statement. */
function settingValue({ word, before, link }: Unquoted): string | undefined {
  const value = word.replace(/[)}\]]+:?$/, "");
  if (keywords.has(value.toLowerCase()) || isCode(value, "numberedVariable", "credentialType")) return undefined;
  if (isRandom(value) || hasDigits(value)) return word;
  const isStatement = link.includes("=") && (link !== "=" || /\s\s$/.test(before));
  const isName =
    (isCode(value, "camelCase") && !madeUp.test(value)) ||
    isCode(value, "constant", "type") ||
    (isStatement && isCode(value, "snakeCase"));
  return isName || value !== word || value.length < (isStatement ? 7 : 4) ? undefined : word;
}

/** Among other words or in code, only a value that cannot be a word or a variable is a literal. */
function inlineValue({ word, line, before }: Unquoted): string | undefined {
  const value = upTo(word, /[,;)}\]]|&(?=\w+=)|\.$/);
  if (isRandom(value)) return value;
  const isDeclared = /(?:const |let |var |val |pub |this\.|self\.| \? [\w.]*)$/.test(before);
  const inCode = isDeclared || (line !== undefined && /[,;)]$/.test(word));
  const isVariable = inCode && /^[A-Za-z_$][\w$]*$/.test(value);
  const isOther = isVariable || isCode(value, "numberedVariable", "operand", "credentialType");
  return hasDigits(value) && !isOther ? value : undefined;
}

function isExpression(word: string): boolean {
  // `abc.Def91` reads like a property access, but its parts are not names.
  const isDottedSecret =
    !/[([<]|[,;)]$/.test(word) && hasDigits(word) && (isRandom(word) || /\d\d|[@!#%^]\w*$/.test(word));
  if (isCode(word, "structLiteral")) return true;
  return (isCode(word, "operand") && !isRandom(word)) || (isCode(word, "access") && !isDottedSecret);
}

/** A sentence has small words. An app password has four groups of four, and a wallet's phrase twelve words. */
const isPassphrase = (line: string, link: string): boolean =>
  /^[a-z]+(?: [a-z]+){2,}$/.test(line) &&
  !/\b(?:the|a|an|to|of|for|is|if|or)\b/.test(line) &&
  (link.includes(":") || /^(?:\w{4} ){3}\w{4}$|(?: \w+){11}/.test(line));

const upTo = (text: string, end: RegExp): string => text.split(end, 1)[0] ?? "";
