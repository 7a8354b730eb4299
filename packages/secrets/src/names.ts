/**
 * How surely a name stands for a secret.
 * - `sure`: any literal is one (`password`, `apiKey`).
 * - `likely`: a literal that is not plain words is one (`token`, which lexers have too).
 * - `qualified`: the same, but not a number (`DB_PASSWORD_REPLICA`, which is like `PASSWORD_ITERATIONS`).
 * - `possible`: only a long, random literal is one (`key`).
 */
export type Suspicion = "sure" | "likely" | "qualified" | "possible";

/** Every name that is under suspicion has one of these. */
export const secretWord =
  /pass|pwd?|secret|token|key|cred|auth|salt|pepper|psk|mnemonic|sessionid|_session|_pat\b|pin\b/gi;

const oneOf = (words: string) => `(?:${words.replaceAll(" ", "|")})`;
const endsWith = (first: string, last: string) => new RegExp(`${oneOf(first)} ?${last}$`);

/** Last words that do not change what a name stands for. */
const variant = new RegExp(
  `(?: ${oneOf(
    "\\d+ v value val str string raw plain text plaintext b base hex data bytes prod production dev test live staging old new default confirm confirmation",
  )})+$`,
);
const publicKind = new RegExp(
  `\\b${oneOf("public pub publishable cache primary foreign sort partition idempotency object row gpg page eos bos pad unk first second by")} (?:key|token|pass)$`,
);
/** Last words that make it the name of something about a secret, as in `tokenUrl`. */
const attribute = new RegExp(
  ` ${oneOf(
    "url uri endpoint host address file path dir name ids? type kind length len hash digest sha header prefix field label regex pattern arn ref env var algorithm method version error message fingerprint at chars format",
  )}$`,
);

/** The first row that matches decides. A row tests the name as written, or its words in small letters. */
const NAMES: [row: string, of: "name" | "words", pattern: RegExp, suspicion: Suspicion | undefined][] = [
  // It names an entry in a browser, and opens an account in a cloud.
  ["storage key", "words", /storage key$/, "possible"],
  ["flag or bound", "words", /^(?:is|has|use|show|hide|allow|require|min|max|num|no) /, undefined],
  ["public kind of key", "words", publicKind, undefined],
  ["working folder", "name", /^(?:OLD)?PWD$/, undefined],
  ["password", "words", /(?:password|passwd|pass ?phrase|passcode|secret|\bpsk|\bmnemonic|\bpwd|\w pw)$/, "sure"],
  ["WordPress key", "words", /^(?:secure )?(?:auth|logged in|nonce) (?:salt|key)$/, "sure"],
  [
    "password of a service",
    "words",
    endsWith("db smtp mail admin user root ftp ssh sql redis store key auth proxy wifi rabbitmq mongo require", "pass"),
    "sure",
  ],
  [
    "secret kind of key",
    "words",
    endsWith(
      "api secret private priv access signing encryption master licen[cs]e account auth subscription hmac jwt aes shared role",
      "key",
    ),
    "sure",
  ],
  [
    "secret kind of token",
    "words",
    endsWith(
      "api access auth refresh bearer session bot secret private github gh gitlab npm slack vault admin deploy security",
      "token",
    ),
    "sure",
  ],
  ["token variable or option", "name", /^[A-Z\d_]+_TOKEN$|^--.*token$|^pass$/, "sure"],
  [
    "word with other senses",
    "words",
    /(?:token|\b(?:pass|pw|auth|authorization|bearer|salt|pepper|pat|pin))$/,
    "likely",
  ],
  [
    "several secrets",
    "words",
    /(?:\bcreds|\bcredentials?|passwords|secrets|(?:api|secret|access|private) ?(?:keys|tokens))$/,
    "likely",
  ],
  ["key of a client", "words", /(?:sessionid|(?:app|client|session) key)$/, "likely"],
  ["key variable", "name", /^[A-Z\d_]+_KEY$/, "likely"],
  ["key option", "name", /^--key$/, "qualified"],
  ["attribute of a secret", "words", attribute, undefined],
  ["variable about a password", "name", /^(?:[A-Z\d]*[_-])*(?:PASSWORD|SECRET)[_-][A-Z\d_-]*$/, "qualified"],
  ["session of a password manager", "name", /^(?:[A-Z]+_SESSION$|OP_SESSION_)/, "possible"],
  ["secret word elsewhere", "words", /\b(?:key|tokens)$|\b(?:password|secret|token|api key)\b/, "possible"],
];

export function suspicionOf(name: string): Suspicion | undefined {
  // A single hyphen is the sign of a removed line in a diff.
  const spellings = { name: name.replace(/^-(?!-)/, ""), words: wordsOf(name) };
  return NAMES.find(([, of, pattern]) => pattern.test(spellings[of]))?.[3];
}

/** Whether the name says that its value is public, or is an address, an id or the like. */
export const describesSomethingElse = (name: string): boolean =>
  attribute.test(` ${wordsOf(name)}`) || /public|publishable|certificate/i.test(name);

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z\d])|([A-Z])([A-Z][a-z]|\d)/g, "$1$3 $2$4")
    .replace(/[^A-Za-z\d]+/g, " ")
    .trim()
    .toLowerCase()
    .replace(variant, "");
