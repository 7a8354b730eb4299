import { isWords } from "../values.ts";

/** One way in which a value may be printed. */
export interface Form {
  text: string;
  /** How many of its characters in a row give it away. */
  telling: number;
}

/** Ten random characters do not turn up by chance, and fewer are of little use to a thief. */
const TELLING_PART = 10;
const TELLING_PHRASE = 24;
const MAX_ENCODED = 512;

/** What programs do to the symbols in a value when they print it. */
const ESCAPES = {
  url: (value: string) => value.replace(/[^\w.~-]+/g, (symbols) => bytesOf(symbols).map(percent).join("")),
  json: (value: string) => JSON.stringify(value).slice(1, -1),
  shell: (value: string) => value.replace(/[^\w@%+=:,./-]/g, "\\$&"),
  compose: (value: string) => value.replaceAll("$", "$$$$"),
};

/** The value as it is, escaped, in base64 and in hexadecimal. */
export function formsOf(value: string): Form[] {
  // The header and claims of a JWT are much the same in all tokens of one issuer.
  const signature = /^eyJ[\w-]+\.[\w-]+\.([\w-]{16,})$/.exec(value)?.[1];
  if (signature) return [{ text: value, telling: value.length }, ...formsOf(signature)];

  const part = isWords(value) ? TELLING_PHRASE : TELLING_PART;
  const escaped = new Set([value, ...Object.values(ESCAPES).map((toEscaped) => toEscaped(value))]);
  const forms = [...escaped].map((text) => ({ text, telling: Math.min(part, text.length) }));
  if (value.length > MAX_ENCODED) return forms;
  const bytes = bytesOf(value);
  const hex = bytes.map((byte) => percent(byte).slice(1).toLowerCase()).join("");
  return [...forms, ...inBase64(bytes), { text: hex, telling: Math.min(2 * part, hex.length) }];
}

/** Base64 takes three bytes at a time, so a value inside a longer text has one of three spellings. */
function inBase64(bytes: number[]): Form[] {
  return [0, 1, 2].flatMap((offset) => {
    const encoded = btoa(String.fromCharCode(...Array(offset).fill(0), ...bytes)).slice(offset && offset + 1);
    // The characters at each end also depend on the bytes beside the value.
    const telling = Math.min(12, Math.floor((bytes.length * 4) / 3) - 1);
    const inUrls = encoded.replaceAll("+", "-").replaceAll("/", "_");
    return [...new Set([encoded, inUrls])].map((text) => ({ text, telling }));
  });
}

const bytesOf = (text: string): number[] => [...new TextEncoder().encode(text)];

const percent = (byte: number): string => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
