// What a value looks like, apart from where it stands.

const standIns = {
  variable: /^\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*|\d|env:\w+)$|^%\w+%$/,
  formatField: /^(?::?%(?:\(\w+\))?[sdvrq])+$|^\{[\w.[\]()!:]*\}/,
  parameter: /^(?::[a-z_]+|@[A-Za-z_]+@?|__\w+__)$/,
  interpolation: /^(?:[\w/-]{0,12}[$#]\{|\$\(|\{\{|\{%|<%)/,
  concatenation: /^["'] ?[+.&] ?[\w$.]+(?:[ ([]|[+.&] ?["'])/,
  vaultReference: /^(?:op:\/\/|ENC[[(]|arn:aws)/,
  bracketed: /^(?:<[^<>]*>|\[[\w ]*\]|\[masked:[\w.-]+\])$/,
  blankedOut: /^(?:[\w-]{0,8}(?:\.{3}|…)|[x*.•#_-]+|redacted)$/i,
  instruction: /^(?:your|insert|replace)[ _-][a-z _-]*$/i,
  keyword: /^(?:password|pass|token|secret|string|null|none|undefined|true|false)$/i,
};

/** Whether the value only stands for a secret, as `${TOKEN}` and `<your key>` do. */
export const isPlaceholder = (value: string): boolean => Object.values(standIns).some((form) => form.test(value));

export const isLocation = (value: string): boolean =>
  /^(?:\.{0,2}\/|~\/)[a-z\d_./-]+$|^https?:\/\/|^[\w./-]+\.(?:pem|key|json|txt|crt|[jt]s)$/.test(value);

const WORD = /^(?:[a-z]{0,14}|[A-Z]{0,14}|[a-z]*(?:[A-Z][a-z]{2,})+)\d{0,4}$/;

/** Whether the value could be an identifier or a phrase: nothing but words, each with a small number at most. */
export const isWords = (value: string): boolean => value.split(/[\s_./:-]/).every((part) => WORD.test(part));

/** Random text changes between digits, capitals and small letters far more often than names do. */
export function isRandom(value: string): boolean {
  if (value.length < 16 || !/^[\w+/=.:~-]+$/.test(value)) return false;
  if (/^(?:0x)?[a-f\d-]{20,}$/i.test(value)) return true;
  if (/^\d{4}-\d\d-\d\d/.test(value)) return false;
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const letters = runs.join("").length;
  const inWords = runs
    .filter((run) => /^[A-Z]?[a-z]{3,}$|^[A-Z]{4,}$/.test(run) && /[aeiou]/i.test(run))
    .join("").length;
  return runs.length >= 5 && inWords < letters * 0.6;
}

const MIN_FILLER = 4;
const MIN_SUBSTANCE = 12;

/** Whether someone typed the value as an example: it says so, or little is left without runs like `xxxx` and `1234`. */
export function isSample(value: string): boolean {
  if (/example|placeholder|redacted/i.test(value)) return true;
  let [substance, run] = [0, 0];
  const characters = value.replace(/[^A-Za-z\d]/g, "").toLowerCase();
  for (let index = 0; index < characters.length; index++) {
    run++;
    if (Math.abs(characters.charCodeAt(index + 1) - characters.charCodeAt(index)) <= 1) continue;
    if (run < MIN_FILLER) substance += run;
    run = 0;
  }
  return substance < Math.min(MIN_SUBSTANCE, characters.length / 2);
}

/** The text that a value in base64 or its URL form stands for, one character for each byte. */
export function fromBase64(value: string): string | undefined {
  try {
    return atob(value.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    return undefined;
  }
}
