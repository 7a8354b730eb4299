import type { Suspicion } from "../names.ts";
import { isLocation, isPlaceholder, isRandom } from "../values.ts";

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

/** Whether a literal under a name of this suspicion is a secret, rather than a label, a path or a word of a grammar. */
export function isSecretLiteral(value: string, suspicion: Suspicion): boolean {
  if (value.length < 3 || !/[\p{L}\d]/u.test(value)) return false;
  if (isPlaceholder(value) || isLocation(value) || versionOrColour.test(value)) return false;
  if (suspicion === "sure") return !isLabel(value);
  if (/[\s(){}[\]<>\\]/.test(value)) return false;
  if (suspicion === "possible") return isRandom(value) && !hashOrId.test(value);
  const isNoWord = /^[\w-]{0,20}(?:[a-z]{16}|[A-Z]{16})[\w-]*$/.test(value) || (value.length >= 6 && hasDigits(value));
  return isNoWord || isRandom(value) || (value.includes("secret") && !isLabel(value));
}

/** Whether the value has digits other than those of `base64` or `sha256`. */
export const hasDigits = (value: string): boolean => /\d/.test(value.replace(technical, ""));

/** A message ("Enter your password") or the name of a field, variable or type ("x-api-key", "DB_PASSWORD"). */
function isLabel(value: string): boolean {
  if (stateWord.test(value) || message.test(value)) return true;
  if (!secretTerm.test(value) || hasDigits(value) || madeUp.test(value)) return false;
  return nameOfSecret.test(value) || fieldOfSecret.test(value) || /^[A-Z]\w* /.test(value);
}
