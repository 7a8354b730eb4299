import type { Suspicion } from "../names.ts";
import { isLocation, isPlaceholder, isRandom } from "../values.ts";
import { isLabel } from "./labels.ts";

const version = /^[~^]?\d{1,3}(?:\.\d{1,3}){2,}(?:-[a-z]+[.\d]*)?$/i;
const colour = /^#[a-f\d]{6}$/i;
const quantity = /^\d{1,3}(?:_\d{3})+(?:[Lln]|_?[ui](?:\d+|size))?$|^\d+\.\d+$/;
const hashOrId = /^(?:[a-f\d]{40}|[a-f\d]{64}|[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}|sha\d+[-:].*)$/i;
const className = /^(?:[a-z_]+\.){2,}[A-Z]\w+$/;
const technical =
  /(?:base|win|sha|utf|u?int|float|aes|oauth|ipv|\b(?:[uifvx]|[hre]s|md))-?\d{1,3}|s3(?![a-z\d])|ec2|k8s|i18n/gi;

/** Whether a literal under a name of this suspicion is a secret, rather than a label, a path or a word of a grammar. */
export function isSecretLiteral(value: string, suspicion: Suspicion): boolean {
  if (value.length < 3 || !/[\p{L}\d]/u.test(value) || isPlaceholder(value) || isLocation(value)) return false;
  if ([version, colour, quantity, className].some((form) => form.test(value))) return false;
  const isNamedSecret = () => !isLabel(value, hasDigits(value));
  if (suspicion === "sure") return isNamedSecret();
  if (/[\s(){}[\]<>\\]/.test(value)) return false;
  if (suspicion === "possible") return isRandom(value) && !hashOrId.test(value);
  if (suspicion === "qualified" && /^\d+[a-z]{0,2}$/i.test(value)) return false;
  const isNoWord = /^[\w-]{0,20}(?:[a-z]{16}|[A-Z]{16})[\w-]*$/.test(value) || (value.length >= 6 && hasDigits(value));
  return isNoWord || isRandom(value) || (value.includes("secret") && isNamedSecret());
}

/** Whether the value has digits other than those of `base64` or `sha256`. */
export const hasDigits = (value: string): boolean => /\d/.test(value.replace(technical, ""));
