import type { Suspicion } from "./names.ts";

const variable =
  /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_][A-Za-z_]*|\$\d|\$env:\w+|%\w+%|(?::?%(?:\(\w+\))?[sdvrq])+|:[a-z_]+|@[A-Za-z_]+@?|__\w+__)$/;
const template =
  /^(?:[\w/-]{0,12}[$#]\{|\$\(|\{\{|\{%|<%|\{[\w.[\]()!:]*\}|op:\/\/|ENC[[(]|arn:aws|["'] ?[+.&] ?[\w$.]+(?:[ ([]|[+.&] ?["']))/;
const blank =
  /^(?:<[^<>]*>|\[[\w ]*\]|[\w-]{0,8}(?:\.{3}|…)|[x*.•#_-]+|(?:your|insert|replace)[ _-][a-z _-]*|redacted|password|pass|token|secret|string|null|none|undefined|true|false)$/i;
const location = /^(?:\.{0,2}\/|~\/)[a-z\d_./-]+$|^https?:\/\/|^[\w./-]+\.(?:pem|key|json|txt|crt|[jt]s)$/;
const versionOrColour = /^[~^]?\d{1,3}(?:\.\d{1,3}){2,}(?:-[a-z]+[.\d]*)?$|^#[a-f\d]{6}$/i;
const hashOrId = /^(?:[a-f\d]{40}|[a-f\d]{64}|[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}|sha\d+[-:].*)$/i;
const technical =
  /(?:base|win|sha|utf|u?int|float|aes|oauth|ipv|\b(?:[uifvx]|[hre]s|md))-?\d{1,3}|s3(?![a-z\d])|ec2|k8s|i18n/gi;

const secretTerm = /pass ?(?:word|phrase)|secret|token|key|credential/i;
/** How the passwords that people invent start, as in "mySuperSecret". */
export const madeUp = /^(?:my|super|very|top|ultra|change)/i;
const stateWord =
  /^(?:required|nullable|sometimes)\||^(?:required|optional|hashed|hidden|text|boolean|number|object|function|include|omit|default|passed|(?:not )?ok)$/;
const message = /^(?:Must|Please|Enter|Invalid|Required|Too|At least) |^[^\d ]* \D*[.:?] ?$/;
const nameOfSecret =
  /^(?:\w+\/)?[A-Z_]+_[A-Z]+$|^[a-z]+(?:[A-Z][a-z]+)+$|^[xX]-|^(?:[a-z]+\.)+\w+$|^_?[A-Z][A-Za-z]+(?:Key|Token)$/;
const fieldOfSecret =
  /^(?:api|access|refresh|auth|client|new|current|id|private|secret|reset|forgot|confirm)[ _-]?(?:key|token|secret|password)$/;

/** Whether the value only stands for a secret, as `${TOKEN}` and `<your key>` do. */
export const isPlaceholder = (value: string): boolean =>
  variable.test(value) || template.test(value) || blank.test(value);

/** Whether a literal under a name of this suspicion is a secret, rather than a label, a path or a word of a grammar. */
export function isSecretLiteral(value: string, suspicion: Suspicion): boolean {
  if (value.length < 3 || !/[\p{L}\d]/u.test(value)) return false;
  if (isPlaceholder(value) || location.test(value) || versionOrColour.test(value)) return false;
  if (suspicion === "sure") return !isLabel(value);
  if (/[\s(){}[\]<>\\]/.test(value)) return false;
  if (suspicion === "possible") return isRandom(value) && !hashOrId.test(value);
  const isNoWord = /^[\w-]{0,20}(?:[a-z]{16}|[A-Z]{16})[\w-]*$/.test(value) || (value.length >= 6 && hasDigits(value));
  return isNoWord || isRandom(value) || (value.includes("secret") && !isLabel(value));
}

/** Whether the value has digits other than those of `base64` or `sha256`. */
export const hasDigits = (value: string): boolean => /\d/.test(value.replace(technical, ""));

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

/** A message ("Enter your password") or the name of a field, variable or type ("x-api-key", "DB_PASSWORD"). */
function isLabel(value: string): boolean {
  if (stateWord.test(value) || message.test(value)) return true;
  if (!secretTerm.test(value) || hasDigits(value) || madeUp.test(value)) return false;
  return nameOfSecret.test(value) || fieldOfSecret.test(value) || /^[A-Z]\w* /.test(value);
}
