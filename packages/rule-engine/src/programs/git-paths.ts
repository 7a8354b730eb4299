import { derivedFrom, hasWildcard } from "../effects/placeholders.ts";
import { encodeWildcards, selectedBy } from "../effects/wildcards.ts";
import { relative } from "../paths/path.ts";
import type { Process } from "./process.ts";

/** Git does not follow symbolic links. */
export const VERBATIM = { verbatim: true };

export function isPathspec(proc: Process, word: string): boolean {
  if (word === "" || word === "-") return false;
  // No branch can have such a name.
  if (/^[.:/]|\/\.|\/$|[*?[]/.test(word) || hasWildcard(word)) return true;
  const kind = proc.stat(word)?.kind;
  return kind === "dir" ? !isBranch(proc, word) : kind !== undefined;
}

function isBranch(proc: Process, name: string): boolean {
  const { workspace, lookups } = proc.recorder;
  const folder = `${workspace.checkout ?? workspace.root}/.git`;
  return Boolean(
    proc.stat(`${folder}/refs/heads/${name}`)?.kind === "file" ||
      lookups.read(`${folder}/packed-refs`)?.includes(` refs/heads/${name}\n`),
  );
}

/** Prints the files that are named as `revision:path` or by a pathspec. */
export function shown(proc: Process, showsContent: boolean): string | undefined {
  const { rest } = proc.args;
  const blobs = [...rest, ...proc.args.all("-L")].flatMap((word) => {
    const path = /^(?:[^:]+|:\d|):([^:!^(/].*)/s.exec(word)?.[1];
    return path === undefined ? [] : [/^\.\.?\//.test(path) ? path : `${topLevel(proc)}/${path}`];
  });
  const paths = [
    ...blobs,
    ...pathspecs(
      proc,
      rest.filter((word) => !word.includes(":")),
    ),
  ];
  return showsContent && paths.length > 0 ? `${derivedFrom(proc.read(paths, VERBATIM))}\n` : undefined;
}

/** The paths that pathspecs select. Git matches their wildcards itself. */
export function pathspecs(proc: Process, words: readonly string[]): string[] {
  return words
    .filter((word) => !/^:(?:[!^]|\(exclude)/.test(word))
    .map((word) => word.replace(/^:\//, () => `${topLevel(proc)}/`))
    .map((path) => (/^[^/]*\*[^/]*$|^\*\*\//.test(path) ? selectedBy(".", path) : encodeWildcards(path)));
}

export function topLevel({ cwd, recorder: { workspace } }: Process): string {
  return relative(workspace.root, cwd, workspace.caseSensitive) === undefined ? cwd : workspace.root;
}
