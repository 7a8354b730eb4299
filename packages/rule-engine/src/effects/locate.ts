import { absolute, normalize, resolve } from "../paths/path.ts";
import type { Remote } from "./effect.ts";
import {
  ANY,
  DEEP,
  hasWildcard,
  isLiteral,
  noted,
  noteValues,
  STAR,
  UNKNOWN,
  UNSET,
  withoutNotes,
} from "./placeholders.ts";
import type { Recorder } from "./recorder.ts";
import { blurred, nameMatcher } from "./wildcards.ts";

/** Where relative paths start. On a `remote` machine or in a container, no path is one of ours. */
export interface WorkingFolder {
  readonly cwd: string;
  readonly remote?: Remote | undefined;
  /** The folder that it is instead, if the variable that a `cd` was given is empty. */
  readonly ifEmpty?: Supposition | undefined;
}

export interface Supposition {
  readonly variable: string;
  readonly pattern: string;
}

/** `.env*` and `*.env` also name `.env`, in folders that were not listed. */
const OPTIONAL_STAR = new RegExp(`(?<=/)${ANY}(?=\\.)|(?<=\\w)[${STAR}${ANY}]$`, "g");
const UNSET_VALUE = new RegExp(UNKNOWN + noted(UNSET, "\\w*"), "g");
const UNKNOWN_END = new RegExp(`(?:/${UNKNOWN}){2,3}$`);

/** The path that a word names, with its wildcards. A literal path keeps its `..`, which may follow a link. */
export function locate(word: string, { cwd, remote }: WorkingFolder): string {
  const text = withoutNotes(word);
  const isRemoteRoot = remote && text.startsWith("/");
  const path = isRemoteRoot ? UNKNOWN + text : text.startsWith(UNKNOWN) ? text : absolute(baseFor(text, cwd), text);
  if (isLiteral(path)) return path;
  const tidy = normalize(path);
  if (!path.startsWith(UNKNOWN) || tidy.startsWith(UNKNOWN)) return tidy;
  return normalize(`${UNKNOWN}/${tidy.replace(/^(?:\.\.(?:\/|$))+/, "")}`);
}

/** The path that a word names instead, if the variables that the call has not set are empty. */
export function locateIfEmpty(word: string, place: WorkingFolder, emptyWord = ""): Supposition | undefined {
  const { cwd, remote, ifEmpty } = place;
  const variable = noteValues(UNSET, word)[0] ?? ifEmpty?.variable;
  if (!variable || remote) return undefined;
  const text = word.replace(UNSET_VALUE, "") || emptyWord;
  const pattern = locate(text, { cwd: ifEmpty?.pattern ?? cwd });
  return text === "" || pattern === locate(word, place) ? undefined : { variable, pattern };
}

/** The paths that a located pattern stands for: those on disk, and its own shape if there may be others. */
export function expandPattern(pattern: string, recorder: Recorder): string[] {
  if (!hasWildcard(pattern)) return [pattern];
  const shallow = pattern.replaceAll(`/${DEEP}`, "");
  const isDeep = shallow !== pattern;
  const listable = !shallow.includes(UNKNOWN) && !(isDeep && shallow.endsWith(`/${ANY}`));
  const found = listable ? onDisk(shallow, recorder) : [];
  if (found.length > 0 && !isDeep) return found;
  const shapes = [pattern, pattern.replace(OPTIONAL_STAR, "")].map((shape) =>
    blurred(shape).replace(UNKNOWN_END, `/${UNKNOWN}`),
  );
  return [...new Set([...found, ...shapes])];
}

function baseFor(text: string, cwd: string): string {
  return /^[a-z]:[\\/]/i.test(text) && cwd.startsWith(UNKNOWN) ? "C:/" : cwd;
}

function onDisk(pattern: string, { lookups, budget, workspace }: Recorder): string[] {
  const names = pattern.split("/");
  const first = names.findIndex(hasWildcard);
  if (first < 0) return [pattern];
  let found = [normalize(`${names.slice(0, first).join("/")}/`)];
  for (const name of names.slice(first)) {
    const matches = nameMatcher(name, workspace.caseSensitive);
    found = found.flatMap((folder) => {
      budget.spend(name.length);
      const children = hasWildcard(name) ? (lookups.list(folder)?.filter(matches) ?? []) : [name];
      return children.map((child) => resolve(folder, `./${child}`));
    });
  }
  return hasWildcard(names.at(-1) ?? "") ? found : found.filter((path) => lookups.stat(path));
}
