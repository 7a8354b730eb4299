import { derivedFrom, hasWildcard, isLiteral } from "../effects/marks.ts";
import { markWildcards, selectedBy } from "../effects/wildcards.ts";
import { relative } from "../paths/path.ts";
import type { Call } from "../shell/call.ts";

/** Git does not follow symbolic links. */
export const VERBATIM = { verbatim: true };

/** Leaves the flag `--` on exactly those checkouts that overwrite files. */
export function checkout(call: Call): undefined {
  const { args } = call;
  const [first = "", ...others] = args.rest;
  let paths = args.afterDashes;
  if (!args.has("--", "-b", "-B", "--orphan", "--track", "--detach")) {
    // An unknown first word may be flags, and the second the branch.
    const afterRevision = isLiteral(first) ? others : others.filter((word) => isPathspec(call, word));
    paths = args.has("--ours", "--theirs") || isPathspec(call, first) ? args.rest : afterRevision;
  }
  if (paths.length > 0 || args.has("--pathspec-from-file")) args.imply("--");
  else args.flags.delete("--");
  overwrite(call, paths);
}

function isPathspec(call: Call, word: string): boolean {
  if (word === "" || word === "-") return false;
  // No branch can have such a name.
  if (/^[.:/]|\/\.|\/$|[*?[]/.test(word) || hasWildcard(word)) return true;
  const kind = call.stat(word)?.kind;
  return kind === "dir" ? !isBranch(call, word) : kind !== undefined;
}

function isBranch(call: Call, name: string): boolean {
  const { workspace, facts } = call.recorder;
  const folder = `${workspace.checkout ?? workspace.root}/.git`;
  return Boolean(
    call.stat(`${folder}/refs/heads/${name}`)?.kind === "file" ||
      facts.read(`${folder}/packed-refs`)?.includes(` refs/heads/${name}\n`),
  );
}

/** Replaces files with a version that git holds. */
export function overwrite(call: Call, words: readonly string[]): undefined {
  call.write(pathspecs(call, words), { recursive: true, verbatim: true });
}

/** Prints the files that are named as `revision:path` or by a pathspec. */
export function shown(call: Call, showsContent: boolean): string | undefined {
  const { rest } = call.args;
  const blobs = [...rest, ...call.args.all("-L")].flatMap((word) => {
    const path = /^(?:[^:]+|:\d|):([^:!^(/].*)/s.exec(word)?.[1];
    return path === undefined ? [] : [/^\.\.?\//.test(path) ? path : `${topLevel(call)}/${path}`];
  });
  const paths = [
    ...blobs,
    ...pathspecs(
      call,
      rest.filter((word) => !word.includes(":")),
    ),
  ];
  return showsContent && paths.length > 0 ? `${derivedFrom(call.read(paths, VERBATIM))}\n` : undefined;
}

/** The paths that pathspecs select. Git matches their wildcards itself. */
export function pathspecs(call: Call, words: readonly string[]): string[] {
  return words
    .filter((word) => !/^:(?:[!^]|\(exclude)/.test(word))
    .map((word) => word.replace(/^:\//, () => `${topLevel(call)}/`))
    .map((path) => (/^[^/]*\*[^/]*$|^\*\*\//.test(path) ? selectedBy(".", path) : markWildcards(path)));
}

export function topLevel({ cwd, recorder: { workspace } }: Call): string {
  return relative(workspace.root, cwd, workspace.caseSensitive) === undefined ? cwd : workspace.root;
}
