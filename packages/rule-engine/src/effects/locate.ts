import { absolute, normalize, resolve } from "../paths/path.ts";
import { ANY, DEEP, hasWildcard, isLiteral, STAR, UNKNOWN, withoutContent } from "./marks.ts";
import type { Recorder } from "./recorder.ts";
import { blurred, nameMatcher } from "./wildcards.ts";

/** Where relative paths start. On a `remote` machine or in a container, no path is one of ours. */
export interface Place {
  readonly cwd: string;
  readonly remote?: boolean;
}

/** `.env*` and `*.env` also name `.env`, in folders that were not listed. */
const OPTIONAL_STAR = new RegExp(`(?<=/)${ANY}(?=\\.)|(?<=\\w)[${STAR}${ANY}]$`, "g");
const UNKNOWN_END = new RegExp(`(?:/${UNKNOWN}){2,3}$`);

/** The path that a word names, with its wildcards. A literal path keeps its `..`, which may follow a link. */
export function locate(word: string, { cwd, remote }: Place): string {
  const text = withoutContent(word);
  const path = remote ? `${UNKNOWN}/${text}` : text.startsWith(UNKNOWN) ? text : absolute(baseFor(text, cwd), text);
  if (isLiteral(path)) return path;
  const tidy = normalize(path);
  if (!path.startsWith(UNKNOWN) || tidy.startsWith(UNKNOWN)) return tidy;
  return normalize(`${UNKNOWN}/${tidy.replace(/^(?:\.\.(?:\/|$))+/, "")}`);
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

function onDisk(pattern: string, { facts, budget, workspace }: Recorder): string[] {
  const names = pattern.split("/");
  const first = names.findIndex(hasWildcard);
  if (first < 0) return [pattern];
  let found = [normalize(`${names.slice(0, first).join("/")}/`)];
  for (const name of names.slice(first)) {
    const matches = nameMatcher(name, workspace.caseSensitive);
    found = found.flatMap((folder) => {
      budget.spend(name.length);
      const children = hasWildcard(name) ? (facts.list(folder)?.filter(matches) ?? []) : [name];
      return children.map((child) => resolve(folder, `./${child}`));
    });
  }
  return hasWildcard(names.at(-1) ?? "") ? found : found.filter((path) => facts.stat(path));
}
