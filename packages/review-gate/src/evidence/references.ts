import { shorten } from "../text.ts";
import { type NumberedDiff, quoteIfOdd } from "./diff.ts";
import { type Reference, rank } from "./rank.ts";
import type { Repository } from "./repository.ts";
import { indentOf, MAX_CODE_LINE } from "./syntax.ts";
import { termsOf } from "./terms.ts";

/** More than this makes a model's review worse. */
const MAX_BYTES = 12_000;
/** The best references come with the lines around them, until they have filled this much. */
const CONTEXT_BYTES = 3000;
const CONTEXT_LINES = 2;
const DEFINITION_LINES = 8;
const MAX_LINE_CHARS = 200;
/** Bounds the files that are read when most references turn out to be withheld. */
const MAX_CANDIDATES = 400;

/** What is shown of one file, by line number. A line that recurs is shown once, with its other numbers. */
type Excerpt = Map<number, { text: string; also: number[] }>;

/** The lines outside a diff that use what it changed, or define what it newly calls, by file. */
export async function findReferences(repository: Repository, diffs: NumberedDiff[]): Promise<string> {
  const terms = termsOf(diffs);
  const linesOf = ({ hunks }: NumberedDiff) => hunks.flatMap(({ lines }) => lines).filter(({ sign }) => sign !== "-");
  const inDiff = new Map(diffs.map((diff) => [diff.name, new Set(linesOf(diff).map(({ number }) => number))]));
  const matches = (await repository.findWords([...terms.names.keys()])).filter(
    ({ name, line, text }) => text.length <= MAX_CODE_LINE && !inDiff.get(name)?.has(line),
  );

  const excerpts = new Map<string, Excerpt>();
  const sizeOf = (name: string, excerpt?: Excerpt) => (excerpt ? Buffer.byteLength(format(name, excerpt)) + 1 : 0);
  let bytes = 0;
  const candidates = rank(matches, terms, [...inDiff.keys()]).slice(0, MAX_CANDIDATES);
  repository.expect(candidates.map(({ name }) => name));
  for (const reference of candidates) {
    const { name, line, term } = reference;
    const file = await repository.read(name);
    // The name may have been part of a secret.
    if (!file?.[line - 1]?.includes(term)) continue;
    const numbers = bytes < CONTEXT_BYTES ? around(reference, file) : [line];
    const longer = extended(
      excerpts.get(name),
      file,
      numbers.filter((number) => !inDiff.get(name)?.has(number)),
    );
    bytes += sizeOf(name, longer) - sizeOf(name, excerpts.get(name));
    if (bytes > MAX_BYTES) break;
    excerpts.set(name, longer);
  }
  return [...excerpts].map(([name, excerpt]) => format(name, excerpt)).join("\n");
}

/** The numbers of the lines around a use, or of the start of a definition with the line above it. */
function around({ line, defines }: Reference, file: string[]): number[] {
  if (!defines) return Array.from({ length: 2 * CONTEXT_LINES + 1 }, (_, index) => line - CONTEXT_LINES + index);
  const [head = "", ...body] = file.slice(line - 1, line + DEFINITION_LINES);
  const end = body.findIndex((text) => /^\s*[^\s){]/.test(text) && indentOf(text) <= indentOf(head));
  return Array.from({ length: 2 + (end < 0 ? body.length : end) }, (_, index) => line - 1 + index);
}

function extended(before: Excerpt | undefined, file: string[], numbers: number[]): Excerpt {
  const excerpt: Excerpt = new Map(before);
  for (const number of numbers.filter((each) => !excerpt.has(each))) {
    const text = shorten(file[number - 1]?.trim() ?? "", MAX_LINE_CHARS);
    const [first, same] = (numbers.length === 1 && [...excerpt].find(([, shown]) => shown.text === text)) || [];
    if (first && same) excerpt.set(first, { text, also: [...same.also, number] });
    else if (text) excerpt.set(number, { text, also: [] });
  }
  return excerpt;
}

function format(name: string, excerpt: Excerpt): string {
  const lines = [...excerpt]
    .sort(([a], [b]) => a - b)
    .map(([number, { text, also }]) => `${[number, ...also]} ${text}`);
  return [`=== ${quoteIfOdd(name)}`, ...lines].join("\n");
}
