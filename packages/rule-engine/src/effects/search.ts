import { ancestors, basename, dirname, normalize, relative, resolve } from "../paths/path.ts";
import { locate, type WorkingFolder } from "./locate.ts";
import type { Lookups } from "./lookups.ts";
import { isLiteral } from "./placeholders.ts";
import type { Recorder } from "./recorder.ts";
import { encodeWildcards, nameMatcher } from "./wildcards.ts";

/** A search through a folder that includes hidden files. */
interface Search {
  readonly patterns: readonly string[];
  readonly ignoresCase: boolean;
  /** Globs of the names that it leaves out. */
  readonly excluded: readonly string[];
  readonly honoursGitignore: boolean;
}

const ENV_FILE = /^\.env(?:\.|$)/;
/** Folders that have one package in each of their folders, and the usual names of a part with settings of its own. */
const PACKAGES = /^(?:packages|apps|services)$/;
const PART = /^(?:packages|apps|services|api|web|server|client|backend|frontend|config|docker|deploy)$/;
const MAX_PACKAGES = 50;
/** Regex syntax, with the character before a quantifier that makes it optional. */
const SYNTAX = /\\[a-z<>]|\[[^[\]]*\]|.?(?:[*?]|\{[\d,]*\})|(?<!\\)[.^$+]|\\?[()]/gi;

/**
 * The `.env` files in `folder` of which a search would print a line. Stopping every search of a project that has one
 * would be unbearable, and walking the whole tree too slow, so only their usual places are looked into.
 */
export function envFilesHit(
  folder: string,
  search: Search,
  place: WorkingFolder,
  { lookups, workspace, budget }: Recorder,
): string[] {
  const path = normalize(locate(folder, place));
  const files = isLiteral(path) ? envFilesIn(path, lookups, 2) : [];
  if (files.length === 0) return [];
  const top = relative(workspace.root, path, true) === undefined ? path : workspace.root;
  const ignoreFiles = (file: string) =>
    ancestors(dirname(file))
      .filter((base) => search.honoursGitignore && base.length >= top.length)
      .map((base) => ({ base, lines: lookups.read(resolve(base, ".gitignore")) }));
  const fold = (text: string) => (search.ignoresCase ? text.toLowerCase() : text);
  // The pattern is never run: a file is taken to match when it contains all the plain text of one alternative.
  const alternatives = search.patterns
    .flatMap((pattern) => fold(pattern).split(/\\?\|/))
    .map((alternative) => alternative.split(SYNTAX).map((piece) => piece.replaceAll("\\", "")));

  return files.filter((file) => {
    // Asked for together, which saves two rounds of lookups.
    const [text, ignored] = [fold(lookups.read(file) ?? ""), ignoreFiles(file)];
    budget.spend(search.patterns.join().length);
    return (
      text !== "" &&
      alternatives.some((pieces) => pieces.every((piece) => text.includes(piece))) &&
      !isExcluded(file, path, search.excluded) &&
      !ignored.some(({ base, lines = "" }) => isExcluded(file, base, lines.split("\n")))
    );
  });
}

function envFilesIn(folder: string, lookups: Lookups, depth: number): string[] {
  const names = lookups.list(folder) ?? [];
  const holdsPackages = PACKAGES.test(basename(folder));
  const parts = depth > 0 ? names.filter((name) => (holdsPackages ? !name.includes(".") : PART.test(name))) : [];
  return [
    ...names.filter((name) => ENV_FILE.test(name)).map((name) => resolve(folder, name)),
    ...parts
      .sort()
      .slice(0, MAX_PACKAGES)
      .flatMap((name) => envFilesIn(resolve(folder, name), lookups, depth - 1)),
  ];
}

/** Whether a line of a `.gitignore` in `base`, or a glob like one, names the file or a folder on the way to it. */
function isExcluded(file: string, base: string, globs: readonly string[]): boolean {
  const paths = ancestors(file).flatMap((path) => relative(base, path, true) || []);
  return globs.some((line) => {
    const glob = line.trim().replace(/^\*\*\/|\/$/g, "");
    const matches = nameMatcher(encodeWildcards(glob.replace(/^\//, "")), true);
    return paths.some((path) => matches(glob.includes("/") ? path : basename(path)));
  });
}
