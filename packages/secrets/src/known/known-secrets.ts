import { type Finding, type Secret, type Span, startsWord } from "../span.ts";
import { isWords } from "../values.ts";
import { type Form, formsOf } from "./forms.ts";
import { StretchIndex } from "./search.ts";
import { selectSecrets } from "./select.ts";
import { parseSettings, type Setting } from "./settings.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

const PRIVATE_KEY = /PRIVATE KEY[ A-Z]*-----((?:(?!-----)[\s\S])*)/g;
const KEY_LINE = /(?:\\n|\s)([A-Za-z\d+/]{40,})/g;

/**
 * The values of secrets, learned from files and variables, so that they are found under any name or none. They are
 * only ever in memory: printing or serialising this object shows none.
 */
export class KnownSecrets {
  readonly #values = new Set<string>();
  readonly #index = new StretchIndex<Form & { secret: Secret }>();
  /** Indexing waits for a search, which many short outputs never need. */
  #waiting: { secret: Secret; forms: () => Form[] }[] = [];

  /** Learns the secrets in a secrets file: an env file, JSON, YAML, TOML, INI, XML, CSV or a key. */
  addFile(path: string, text: string): this {
    this.#addKeys(text, { name: "private-key", source: path });
    return this.#addAll(selectSecrets(parseSettings(path, text), "file"), path);
  }

  /** Learns the variables whose names suggest a secret, and the passwords in URLs. */
  addEnvironment(env: Environment): this {
    const variables = Object.entries(env).map(([name, value = ""]) => ({ name, value }));
    for (const { name, value } of variables) this.#addKeys(value, { name, source: "environment" });
    return this.#addAll(selectSecrets(variables, "environment"), "environment");
  }

  /** Where the text has a known value: whole or in part, escaped, or encoded in base64 or hexadecimal. */
  find(text: string): Finding[] {
    for (const { secret, forms } of this.#waiting) for (const form of forms()) this.#index.add({ ...form, secret });
    this.#waiting = [];
    return this.#index
      .find(text, (form, span) => givesAway(form, text, span))
      .map(([{ secret }, span]) => ({ span, secret }));
  }

  #addAll(settings: Setting[], source: string): this {
    for (const { name, value } of settings) this.#add(value, { name, source }, () => formsOf(value));
    return this;
  }

  /** A key is known line by line, since any part of it may be printed. Parts of a line recur in its certificate. */
  #addKeys(text: string, secret: Secret): void {
    for (const [, body = ""] of text.matchAll(PRIVATE_KEY)) {
      for (const [, line = ""] of body.matchAll(KEY_LINE)) {
        this.#add(line, secret, () => [{ text: line, telling: line.length }]);
      }
    }
  }

  #add(value: string, secret: Secret, forms: () => Form[]): void {
    if (!this.#values.has(value)) this.#waiting.push({ secret, forms });
    this.#values.add(value);
  }
}

/** The more a value is like an ordinary word, the more its surroundings must say that it is the value. */
function givesAway(form: Form, text: string, [start, end]: Span): boolean {
  if (end - start < form.telling) return false;
  const found = text.slice(start, end);
  if (!isWords(found) || found.length >= 24) return true;
  // Words inside a random value, such as `sk-ant-api03-`, are its public part.
  if (found !== form.text) return false;
  if (found.length >= 16 || (found.length >= 8 && /\d/.test(found))) return true;
  const [before, after] = [text.slice(Math.max(0, start - 3), start), text.slice(end, end + 2)];
  const standsAlone = (startsWord(text, start) || before === " -p") && !/\/$/.test(before) && !/^[./-]?\w/.test(after);
  if (found.length >= 8 || /\d/.test(found)) return standsAlone;
  return /(?:^|[\n="']|: ?)$/.test(before) && /^(?:$|[\r\n"'@;&,])/.test(after);
}
