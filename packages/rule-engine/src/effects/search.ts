import { normalize, resolve } from "../paths/path.ts";
import { locate, type Place } from "./locate.ts";
import { isLiteral } from "./marks.ts";
import type { Recorder } from "./recorder.ts";
import { markWildcards, nameMatcher } from "./wildcards.ts";

/** A search through a folder that includes hidden files. */
interface Search {
  readonly patterns: readonly string[];
  readonly ignoresCase: boolean;
  /** Globs of the names that it leaves out. */
  readonly excluded: readonly string[];
  readonly honoursGitignore: boolean;
}

const ENV_FILE = /^\.env(?:\.|$)/;
/** Regex syntax, with the character before a quantifier that makes it optional. */
const SYNTAX = /\\[a-z<>]|\[[^[\]]*\]|.?(?:[*?]|\{[\d,]*\})|(?<!\\)[.^$+]|\\?[()]/gi;

/**
 * The `.env` files at the top of `folder` of which a search would print a line. Holding every search of a project
 * that has one would be unbearable, and walking the whole tree too slow, so these few are looked into.
 */
export function envFilesHit(
  folder: string,
  search: Search,
  place: Place,
  { facts, workspace, budget }: Recorder,
): string[] {
  const path = normalize(locate(folder, place));
  const names = isLiteral(path) ? (facts.list(path)?.filter((name) => ENV_FILE.test(name)) ?? []) : [];
  if (names.length === 0) return [];
  const ignoreFiles = search.honoursGitignore ? [path, workspace.root].map((base) => resolve(base, ".gitignore")) : [];
  const ignored = ignoreFiles.flatMap((file) => facts.read(file)?.split("\n") ?? []);
  const skips = [...search.excluded, ...ignored].map((glob) =>
    nameMatcher(markWildcards(glob.trim().replace(/^(?:\*\*)?\//, "")), true),
  );
  const fold = (text: string) => (search.ignoresCase ? text.toLowerCase() : text);
  // The pattern is never run: a file is taken to match when it holds all the plain text of one alternative.
  const alternatives = search.patterns
    .flatMap((pattern) => fold(pattern).split(/\\?\|/))
    .map((alternative) => alternative.split(SYNTAX).map((piece) => piece.replaceAll("\\", "")));

  return names
    .filter((name) => !skips.some((matches) => matches(name)))
    .map((name) => resolve(path, name))
    .filter((file) => {
      const text = fold(facts.read(file) ?? "");
      budget.spend(search.patterns.join().length);
      return text !== "" && alternatives.some((pieces) => pieces.every((piece) => text.includes(piece)));
    });
}
