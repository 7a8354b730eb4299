import type { PathEffect } from "../effects/effect.ts";
import { type Captures, Regex } from "../patterns/regex.ts";
import type { Budget } from "../patterns/run.ts";
import { withoutNegativeLookarounds } from "../patterns/tree.ts";
import type { Versions } from "./facts.ts";
import type { Subject } from "./subjects.ts";
import type { Context, Test } from "./test.ts";

/** The pattern matches the whole of one of the subject's spellings. */
export function patternTest(source: string, isException: boolean): Test {
  const pattern = new Regex(source);
  // Only a pattern that writes `./` is shown paths in that form, or `\..*` would match every one.
  const spellsDot = /(?:^|\\)\.\//.test(source);
  let relaxed: Regex | undefined;

  // Without this, `(?!.*timeout).*pytest.*` would match the `pytest` in `timeout 60 pytest`.
  const isExcusedByLookaround = ({ run, texts }: Subject, budget: Budget) => {
    if (!run || !source.includes("!")) return false;
    relaxed ??= new Regex(source, withoutNegativeLookarounds);
    const fullest = [run.source, ...texts].find((text) => relaxed?.matchWhole(text, budget));
    return fullest !== undefined && !pattern.matchWhole(fullest, budget);
  };

  return (subject, { budget }) => {
    const dotted = spellsDot && subject.file ? (subject.paths?.()[0]?.anchored ?? []) : [];
    const texts = [...dotted.filter((path) => path.startsWith("./")), ...subject.texts];
    for (const text of texts) {
      const captures = pattern.matchWhole(text, budget);
      if (captures) return !isExcusedByLookaround(subject, budget) && captures;
    }
    const reachesInto = subject.coversContents === true && !isException;
    return reachesInto && texts.some((folder) => pattern.prefix.startsWith(`${folder}/`));
  };
}

/** The pattern is found in the subject's text. In a file, it must be on a line that was not there before. */
export function contentTest(source: string): Test {
  const pattern = new Regex(source);
  return ({ file, contents }, context) => {
    const { budget } = context;
    if (!file) {
      for (const text of contents?.() ?? []) {
        const captures = pattern.search(text, budget);
        if (captures) return captures;
      }
      return false;
    }
    if (file.content === undefined || !pattern.search(file.content, budget)) return false;
    return surplus(pattern, file.content, replacedText(file, context) ?? "", lineAround, budget);
  };
}

/** The pattern is found in the text that is replaced or deleted, more often than in what takes its place. */
export function removedTest(source: string): Test {
  const pattern = new Regex(source);
  return ({ file }, context) => {
    if (!file || file.kind === "read") return false;
    const old = scriptOf(file, context) ?? replacedText(file, context);
    if (old === undefined) return undefined;
    const lost = surplus(pattern, old, file.content ?? "", firstLine, context.budget);
    // What takes its place, as in `cp a b`, may well have the same text.
    return lost && file.change === "overwrite" && file.content === undefined ? undefined : lost;
  };
}

/** The pattern is found anywhere in the file. An exception must still be met once the file is changed. */
export function containsTest(source: string, isException: boolean): Test {
  const pattern = new Regex(source);
  return (subject, context) => {
    const texts = subject.file && textsOf(subject, context);
    if (!texts) return subject.file ? undefined : false;
    const search = (text: string) => pattern.search(text, context.budget) ?? false;
    return search(texts.after) || (!isException && search(texts.before));
  };
}

/** A file that is too long already may still be changed, as long as it does not grow. */
export const longerThanTest =
  (limit: number): Test =>
  (subject, context) => {
    const texts = subject.file ? textsOf(subject, context) : { before: "", after: subject.contents?.()[0] ?? "" };
    return texts && lineCount(texts.after) > Math.max(limit, lineCount(texts.before));
  };

const lineCount = (text: string) => text.trimEnd().split("\n").length;

/** The whole file before and after the call. What the call's effects do not show is taken to stay as it is. */
function textsOf({ file, versions }: Subject, { facts }: Context): Omit<Versions, "change"> | undefined {
  if (versions || !file) return versions;
  const { certainty, real, change, content, replaced, from = [] } = file;
  const before = certainty === "exact" ? facts.peek("text", real) : "";
  const added = content ?? (from[0] && facts.peek("text", from[0]));
  if (before === undefined) return undefined;
  if (added === undefined) return { before, after: before };
  if (change === "overwrite" || change === "create") return { before, after: added };
  const isReplaced = replaced && before.includes(replaced);
  return { before, after: isReplaced ? before.replace(replaced, () => added) : before + added };
}

function replacedText({ kind, change, certainty, real, replaced }: PathEffect, { facts }: Context): string | undefined {
  const isWhole = change === "overwrite" || (kind === "delete" && change !== "move");
  return replaced ?? (isWhole && certainty === "exact" ? facts.peek("text", real) : "");
}

/** A program that edits in place is told what to take out, as in `sed -i '/it(/d'`. */
function scriptOf({ change, run, path, content = "", replaced }: PathEffect, { effects }: Context): string | undefined {
  const editor = effects[run ?? -1];
  if (change !== "edit" || replaced !== undefined || editor?.kind !== "run") return undefined;
  const words = editor.argv.slice(1).filter((word) => !path.endsWith(word));
  const added = content.split(/[…\n]/);
  return added.reduce((script, text) => script.replace(text, ""), words.join("\n")).replaceAll("\\", "");
}

type KeyOf = (text: string, start: number, matched: string) => string;

const firstLine: KeyOf = (_text, _start, matched) => matched.split("\n", 1).join().trim();

const lineAround: KeyOf = (text, start) => {
  const end = text.indexOf("\n", start + 1);
  return text.slice(text.lastIndexOf("\n", start) + 1, end < 0 ? undefined : end).trim();
};

/** The first match in `text` that has no counterpart in `other`. */
function surplus(pattern: Regex, text: string, other: string, keyOf: KeyOf, budget: Budget): Captures | false {
  const counts = new Map<string, number>();
  for (const { start, captures } of other ? pattern.searchAll(other, budget) : []) {
    const key = keyOf(other, start, captures.get("0") ?? "");
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  for (const { start, captures } of pattern.searchAll(text, budget)) {
    const key = keyOf(text, start, captures.get("0") ?? "");
    const left = counts.get(key);
    if (!left) return captures;
    counts.set(key, left - 1);
  }
  return false;
}
