import type { Workspace } from "@reflexkit/rule-engine";
import type { DroppedRef, LostFile } from "@reflexkit/worktree/loss";
import { count, oneLine, printable, shortPath } from "../text.ts";

const MAX_NAMED = 3;

export interface Stakes {
  files: readonly LostFile[];
  refs: readonly DroppedRef[];
  /** Why it cannot be told what would be lost. */
  unknown?: string | undefined;
  /** Set when the call may go for only some of these files. */
  uncertain?: boolean;
}

/** `id` is the copy's, once there is one. */
export interface Saving {
  id?: string | undefined;
  problem?: string | undefined;
}

export function describeLoss(stakes: Stakes, { id, problem }: Saving, workspace: Workspace): string | undefined {
  const items = itemsOf(stakes, workspace);
  const sentences = [
    items && `${stakes.unknown || stakes.uncertain ? "May" : "Would"} be lost: ${items}.`,
    stakes.unknown && `reflex cannot tell exactly what would be lost, because ${stakes.unknown.replace(/\.$/, "")}.`,
    problem && `${id ? "Only a part of it was saved" : "No copy can be kept"}: ${problem}.`,
    id && `If it runs, \`reflexkit undo\` brings back ${problem ? "that part" : "a saved copy"}.`,
  ];
  return printable(sentences.filter(Boolean).join(" ")) || undefined;
}

export function savedLine(stakes: Stakes, { id, problem }: Saving, workspace: Workspace): string | undefined {
  const items = itemsOf(stakes, workspace);
  if (!items) return undefined;
  const line = problem
    ? `reflex: This call destroys ${items}. No whole copy was kept: ${problem}.`
    : `reflex: Saved ${items} before this call. \`reflexkit undo ${id}\` restores the copy.`;
  return printable(oneLine(line, 600));
}

/** Each kind of file, with the words for one and for several. The first that fits a file counts. */
const GROUPS: [fits: (file: LostFile) => boolean, one: string, several: string][] = [
  [({ content }) => content === "secrets", "the secrets file", "secrets file"],
  [({ content }) => content === "database", "the database", "database file"],
  [({ state }) => state === "changed", "uncommitted changes to", "changed file"],
  [({ state }) => state === "untracked", "the untracked file", "untracked file"],
  [({ state }) => state === "ignored", "the ignored file", "ignored file"],
  [({ state }) => state === "unversioned", "the file", "file"],
];

function itemsOf({ files, refs }: Stakes, workspace: Workspace): string {
  const name = (path: string) => shortPath(path.replaceAll("\\", "/"), workspace);
  const groups = GROUPS.flatMap(([, one, several], position) => {
    const paths = files
      .filter((file) => GROUPS.findIndex(([fits]) => fits(file)) === position)
      .map(({ path }) => path)
      .sort();
    if (paths.length <= 1) return paths.map((path) => `${one} ${name(path)}`);
    return `${count(paths.length, several)} (${some(paths.map(name))})`;
  });
  const gitFolders = files.flatMap(({ path, state }) =>
    state === "history" ? name(path).replace(/(?<=\.git)\/.*/s, "") : [],
  );
  const history = [...new Set(gitFolders)].map((folder) => `git's records in ${folder}`);
  return [...groups, ...history, some(refs.map(refItem), "; ")].filter(Boolean).join("; ");
}

function refItem({ name, commits, message }: DroppedRef): string {
  if (message !== undefined) return `the stash entry "${oneLine(message, 60)}"`;
  return `${count(commits, "commit")} of ${name.replace(/^refs\/\w+\//, "")}`;
}

const some = (names: readonly string[], separator = ", ") =>
  names.slice(0, MAX_NAMED).join(separator) + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "");
