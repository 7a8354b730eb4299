import { findSecrets, maskSpans, type Span } from "@reflexkit/secrets";

const words = /[\p{L}\p{N}]+/gu;
const linePrefix = /^(?:\s*\d+[\t→]|[^\s:]+:\d+:)?[\s+#-]*(?:export )?/;
const setting = /^["']?[\p{L}\d_./:@-]{1,100}?["']?\s{0,40}(?:=|:(?!\/\/))(.*)$/u;
// A quoted key (skipped), a quoted or assigned value, an element's text, or a name inside a sentence.
const innerValue =
  /"[^"]*"(?= ?:)|"([^"]*)"|'([^']*)'|[=:]([^\s"'&;,{}=:@/]+)|>([^<>]+)<\/|(?<=\p{L},? )(\p{Lu}\p{Ll}{2,})/gu;
const commonplace = /^(?:true|false|null|none|yes|off)$/;
const symbol = /[!@#$%^&+~]/;
const phraseWords = 3;
const fragmentLength = 6;

/**
 * Values that must not be repeated. They are kept as runs of up to three words and as fragments of words with digits,
 * so that they are found in linear time, also when they are quoted in part, escaped or in another letter case.
 */
export class WithheldValues {
  readonly #phrases = new Set<string>();
  readonly #fragments = new Set<string>();

  /** Learns the content of a file: the values of its settings, the cells of its rows and its other lines. */
  addContent(text: string): void {
    for (const line of text.split(/\r?\n|\\n/)) {
      const content = line.replace(linePrefix, "");
      const value = setting.exec(content)?.[1] ?? content;
      this.#add(value);
      for (const cell of value.split(/[,;|\t]| #/)) this.#add(cell);
      this.addValuesIn(value);
    }
    this.addSecretsIn(text, 0);
  }

  /** Learns what stands out in a line: quoted and assigned values, names, and words with digits. */
  addValuesIn(line: string): void {
    for (const match of line.matchAll(innerValue)) this.#add(match.slice(1).join(""));
    for (const word of line.split(/\s+/)) if (/[\d@]/.test(word)) this.#add(word);
    for (const [host] of line.matchAll(/(?<=@|\/\/)[\w.-]+/g)) this.#add(host);
    for (const [word] of line.matchAll(words))
      if (word.length >= 16 || (word.length >= fragmentLength && /\d/.test(word))) this.#add(word);
  }

  /** Learns the secrets that masking finds. One shorter than `plainLength` and without a digit may be a common word. */
  addSecretsIn(text: string, plainLength: number): void {
    for (const span of findSecrets(text)) {
      const secret = text.slice(...span);
      if (secret.length >= plainLength || /\d/.test(secret)) this.#add(secret);
    }
  }

  mask(text: string): string {
    if (this.#phrases.size === 0) return text;
    const spans: Span[] = [];
    const recent: { word: string; start: number }[] = [];
    for (const { 0: written, index } of text.matchAll(words)) {
      const word = written.toLowerCase();
      if (recent.push({ word, start: index }) > phraseWords) recent.shift();
      const first = recent.find((_, from) => this.#phrases.has(phraseOf(recent.slice(from))));
      // The letter of `-p` or `\n` can stick to a value.
      const isGlued = /[-\\]/.test(text[index - 1] ?? "") && this.#phrases.has(word.slice(1));
      if (first || isGlued || fragmentsOf(word).some((fragment) => this.#fragments.has(fragment))) {
        spans.push(withSymbols(text, first?.start ?? index, index + written.length));
      }
    }
    return maskSpans(text, spans);
  }

  #add(value: string): void {
    const parts = value.match(words)?.map((word) => word.toLowerCase()) ?? [];
    const whole = parts.join(" ");
    if (whole.length < 3 || commonplace.test(whole)) return;
    for (let from = 0; from === 0 || from + phraseWords <= parts.length; from++) {
      this.#phrases.add(parts.slice(from, from + phraseWords).join(" "));
    }
    for (const fragment of parts.flatMap(fragmentsOf)) this.#fragments.add(fragment);
  }
}

const phraseOf = (run: { word: string }[]): string => run.map(({ word }) => word).join(" ");

function fragmentsOf(word: string): string[] {
  if (word.length < fragmentLength || !/\d/.test(word)) return [];
  const all = Array.from({ length: word.length - fragmentLength + 1 }, (_, from) =>
    word.slice(from, from + fragmentLength),
  );
  return all.filter((fragment) => /\d/.test(fragment));
}

/** Widens a span over the symbols that passwords start and end with. */
function withSymbols(text: string, start: number, end: number): Span {
  let [from, to] = [start, end];
  while (symbol.test(text[from - 1] ?? "")) from--;
  while (symbol.test(text[to] ?? "")) to++;
  return [from, to];
}
