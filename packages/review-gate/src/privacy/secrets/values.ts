import type { Suspicion } from "./names.ts";

const reference =
  /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$\d|\$env:\w+|%\w+%|%(?:\(\w+\))?[sdvrq]|:[a-z_]+|@[A-Za-z_]+@?|__\w+__)$|^(?:[\w/-]{0,12}[$#]\{|\$\(|\{\{|\{%|<%|\{[\w.[\]()!:]*\}|op:\/\/|ENC[[(]|arn:aws)/;
const blank =
  /^(?:<[^<>]*>|\[[\w ]*\]|[\w-]{0,8}(?:\.{3}|…)|[x*.•#_-]+|(?:your|insert|replace)[ _-][a-z _-]*|redacted|password|pass|token|secret|string|null|none|undefined|true|false)$/i;
const secretTerm = /pass ?(?:word|phrase)|secret|token|key|credential/i;
const location = /^(?:\.{0,2}\/|~\/)[a-z\d_./-]+$|^https?:\/\/|^[\w./-]+\.(?:pem|key|json|txt|crt|[jt]s)$/;
const hashOrId = /^(?:[a-f\d]{40}|[a-f\d]{64}|[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}|sha\d+[-:].*)$/i;
const technical =
  /(?:base|sha|utf|u?int|float|md|aes|oauth|[hre]s|ipv|x|\b[uif]|v)-?\d{1,3}|[sS]3(?![a-z])|ec2|k8s|i18n/gi;

/** Whether the value only stands for a secret, as `${TOKEN}` and `<your key>` do. */
export const isPlaceholder = (value: string): boolean => reference.test(value) || blank.test(value);

/** Whether a literal under a name of this suspicion is a secret, rather than a label, a path or a word of a grammar. */
export function isSecretLiteral(value: string, suspicion: Suspicion): boolean {
  if (value.length < 3 || !/[\p{L}\d]/u.test(value) || isPlaceholder(value) || location.test(value)) return false;
  if (suspicion === "sure") return !isLabel(value);
  if (/[\s(){}[\]<>\\]/.test(value)) return false;
  if (suspicion === "likely")
    return (
      isRandom(value) || (value.length >= 6 && hasDigits(value)) || /^[a-z-]*secret[a-z-]+$|[a-z]-?secret$/.test(value)
    );
  return isRandom(value) && !hashOrId.test(value);
}

/** Whether the value has digits other than those of `base64` or `sha256`. */
export const hasDigits = (value: string): boolean => /\d/.test(value.replace(technical, ""));

/** Random text changes between digits, capitals and small letters far more often than names do. */
export function isRandom(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
  return value.length >= 16 && /^[\w+/=.:~-]+$/.test(value) && runs * 3.2 > value.replace(/[_.:-]/g, "...").length;
}

/** A message ("Enter your password") or the name of a field or variable ("x-api-key", "DB_PASSWORD"). */
function isLabel(value: string): boolean {
  if (/^[A-Z][a-z]+ |[.:?]\s*$/.test(value) && value.includes(" ")) return true;
  if (!secretTerm.test(value) || hasDigits(value))
    return /^(?:required|optional|hidden|text|boolean|number|object|function|include|omit)$/.test(value);
  return /^[A-Z_]+_[A-Z]+$|^[a-z]+(?:[A-Z][a-z]+)+$|^[xX]-|^(?:[a-z]+\.)+\w+$| (?:is|must|not) |^(?:api|access|refresh|auth|client|new|current|id|private|secret|reset|forgot|confirm)[ _-]?(?:key|token|secret|password)$/.test(
    value,
  );
}
