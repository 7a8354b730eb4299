/**
 * How surely a name holds a secret.
 * - `sure`: any literal is one (`password`, `apiKey`).
 * - `likely`: a literal that is not plain words is one (`token`, which lexers have too).
 * - `possible`: only a long, random literal is one (`key`).
 */
export type Suspicion = "sure" | "likely" | "possible";

export const secretWord = /pass|pwd?|secret|token|key|cred|auth|salt|pepper|psk|mnemonic|sessionid|_pat\b|pin\b/gi;

const variant =
  /(?: (?:\d+|v|value|val|str|string|raw|plain|text|plaintext|b|base|hex|data|bytes|prod|production|dev|test|live|staging|old|new|default|confirm|confirmation))+$/;
const password =
  /(?:password|passwd|passphrase|pass phrase|passcode|secret|\bpsk|\bmnemonic)$|\bpwd$|\w pw$|^(?:secure )?(?:auth|logged in|nonce) (?:salt|key)$|(?:db|smtp|mail|admin|user|root|ftp|ssh|sql|redis|store|key|auth|proxy|wifi|rabbitmq|mongo|require) ?pass$/;
const credential =
  /(?:api|secret|private|priv|access|signing|encryption|master|licen[cs]e|account|auth|subscription|hmac|jwt|aes|shared|role) ?key$|(?:api|access|auth|refresh|bearer|session|bot|secret|private|github|gh|gitlab|npm|slack|vault|admin|deploy|security) ?token$/;
const likely =
  /(?:token|\b(?:pass|pw|auth|authorization|credentials?|creds|salt|pepper|pat|pin)|passwords|secrets|(?:api|secret|access) ?(?:keys|tokens)|sessionid|(?:app|client|session) key)$/;
const harmless =
  /^(?:is|has|use|show|hide|allow|require|min|max|num|no) |\b(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|object|row|gpg|page|eos|bos|pad|unk|first|second|by) (?:key|token|pass)$/;
const describes =
  / (?:url|uri|endpoint|file|path|dir|name|id|ids|type|kind|length|len|hash|digest|sha|header|prefix|field|label|regex|pattern|arn|ref|env|var|algorithm|method|version|error|message|fingerprint|at|chars|format)$/;

export function suspicionOf(name: string): Suspicion | undefined {
  const words = name
    .replace(/([a-z])([A-Z\d])|([A-Z])([A-Z][a-z]|\d)/g, "$1$3 $2$4")
    .replace(/[^A-Za-z\d]+/g, " ")
    .trim()
    .toLowerCase()
    .replace(variant, "");
  // A storage key names an entry in a browser, and opens an account in a cloud.
  if (words.endsWith("storage key")) return "possible";
  if (harmless.test(words) || /^(?:OLD)?PWD$/.test(name)) return undefined;
  if (password.test(words) || credential.test(words) || /^[A-Z\d_]+_TOKEN$|^--.*token$|^pass$/.test(name))
    return "sure";
  if (likely.test(words) || /^[A-Z\d_]+_KEY$/.test(name)) return "likely";
  if (describes.test(words)) return undefined;
  if (/\b(?:password|secret)\b/.test(words) && name === name.toUpperCase()) return "likely";
  return /\b(?:key|tokens)$|\b(?:password|secret|token|api key)\b/.test(words) ? "possible" : undefined;
}
