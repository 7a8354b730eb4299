/** How the passwords that people invent start, as in "mySuperSecret". */
export const madeUp = /^(?:my|super|very|top|ultra|change)/i;

const secretTerm = /pass ?(?:word|phrase)|secret|token|key|credential/i;

/** "Password", "key" and "secret" in the languages that write them in ASCII. */
const translatedTerm = new RegExp(
  `(?:${`passw(?:or[dt]|uert) kennwort wachtwoord wagwoord passord adgangskode kodeord salasana parool parol[ae]? heslo
  geslo lozinka zaporka contrasenya contrasinal senha palavra-passe pasahitza pasvorto pasfhocal cyfrinair nenosiri
  nywila sandi passe sleutel nyckel avain clave chave chiave cheie klucz kulcs anahtar kunci segreto segredo secreto
  geheimnis`
    .split(/\s+/)
    .join("|")})(?!\\p{L})`,
  "iu",
);

/** Words in the name of a message that no setting has. */
const messageName =
  /(?:^|[._-]|(?=[A-Z]))(?:[lL]abel|[tT]itle|[hH]int|[pP]laceholder|[fF]orgot|[rR]eset|[cC]hange|[eE]nter|[iI]nvalid|[iI]ncorrect|[wW]rong|[eE]rror|[fF]orm|[cC]onfirm|[rR]epeat)(?![a-z])/;

/** Values that describe or name a secret. */
const LABELS = {
  validationRule: /^(?:required|nullable|sometimes)\|/,
  state: /^(?:required|optional|hashed|hidden|include|omit|default|passed|(?:not )?ok)$/,
  type: /^(?:text|boolean|number|object|function)$/,
  instruction: /^(?:Must|Please|Enter|Invalid|Required|Too|At least) /,
  sentence: /^[^\d ]* \D*[.:?…] ?$/,
};

/** The same, for values that have a secret term in them. */
const NAMES = {
  variable: /^(?:\w+\/)?[A-Z_]+_[A-Z]+$|^[a-z]+(?:[A-Z][a-z]+)+$/,
  header: /^[xX]-/,
  property: /^(?:[a-z]+\.)+\w+$/,
  type: /^_?[A-Z][A-Za-z]+(?:Key|Token)$/,
  field: /^(?:api|access|refresh|auth|client|new|current|id|private|secret)[ _-]?(?:key|token|secret|password)$/,
  action: /^(?:reset|forgot|confirm)[ _-]?(?:key|token|secret|password)$/,
  heading: /^[A-Z]\w* /,
};

const isAny = (forms: Record<string, RegExp>, value: string) => Object.values(forms).some((form) => form.test(value));

/** A message ("Enter your password") or the name of a field, variable or type ("x-api-key", "DB_PASSWORD"). */
export const isLabel = (value: string, hasDigits: boolean): boolean =>
  isAny(LABELS, value) || (secretTerm.test(value) && !hasDigits && !madeUp.test(value) && isAny(NAMES, value));

/** What is known of an entry of a map, such as `"form.password": "Mot de passe"`. */
interface Entry {
  key: string;
  value: string;
  isPhrase: boolean;
}

/** One capitalised word, or a compound such as `API-Schlüssel`. */
const heading = /^\p{Lu}(?:.*-\p{L})?\p{Ll}+$/u;

const TRANSLATIONS: Record<string, (entry: Entry) => boolean> = {
  scriptWithoutCapitals: ({ value }) => /\p{Lo}/u.test(value),
  wordsBeyondAscii: ({ value, isPhrase }) => /[^\p{ASCII}]/u.test(value) && (isPhrase || heading.test(value)),
  translatedTerm: ({ value, isPhrase }) => translatedTerm.test(value) && (isPhrase || heading.test(value)),
  keyOfAMessage: ({ key, value }) => messageName.test(key) && /^\p{Lu}/u.test(value),
  keyThatIsAPhrase: ({ key, value }) => / /.test(key) && /^\p{Lu}/u.test(value),
  // A machine makes tokens, and none is a capitalised word or two.
  nameOfAToken: ({ key, value }) =>
    /token|api.?key/i.test(key) && /^(?:API|\p{Lu}\p{Ll}{2,14})(?:[ -]\p{L}{2,14}){0,3}$/u.test(value),
  longSentence: ({ value }) => /^\p{Lu}\S*(?: \S+){5,}[.!?]$/u.test(value),
};

/** Whether an entry of a map is a label in a catalogue of messages, in any language. */
export function isTranslation(key: string, value: string): boolean {
  // Passwords have digits and symbols against their letters, and text does not.
  if (/[A-Za-z]\d|\d[A-Za-z]|[@#$^&*_=+~]/.test(value.replace(/\b2FA\b|OAuth2/g, ""))) return false;
  const entry = { key, value, isPhrase: /\S\s+\S/.test(value) };
  return Object.values(TRANSLATIONS).some((applies) => applies(entry));
}
