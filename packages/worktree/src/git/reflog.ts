import { gitLines } from "./run.ts";

const MAX_ENTRIES = 1000;
/** Entries repeat, as when one switches to and fro between two branches, but a run of this many hardly does. */
const MARKER_ENTRIES = 5;

/** One move of HEAD. */
export interface Move {
  from?: string;
  to: string;
  /** Such as `commit`, `checkout` or `rebase (start)`. */
  action: string;
}

/** HEAD's moves after some moment, oldest first, and the commit that it was on at that moment. */
export interface Moves {
  head?: string;
  moves: Move[];
}

/** The newest entries of HEAD's reflog, by which `movesAfter` finds this moment again. */
export const reflogMarker = (root: string): Promise<string[]> => entriesOf(root, MARKER_ENTRIES);

export async function movesAfter(root: string, head: string | undefined, marker: string[]): Promise<Moves> {
  const entries = await entriesOf(root, MAX_ENTRIES);
  const isMarked = (_: string, at: number) => marker.every((entry, offset) => entries[at + offset] === entry);
  // With a marker that has expired, no entry is known to be new.
  const count = marker.length === 0 ? entries.length : Math.max(entries.findIndex(isMarked), 0);
  return toMoves(head, entries.slice(0, count));
}

/** For a moment of which no marker was taken. Entries are dated in whole seconds, and a tie counts as later. */
export async function movesAfterTime(root: string, at: number): Promise<Moves> {
  const seconds = Math.floor(at / 1000);
  const entries = await entriesOf(root, MAX_ENTRIES);
  const later = entries.filter((entry) => parse(entry).seconds >= seconds);
  const [earlier, first] = [entries[later.length], later.at(-1)];
  if (earlier) return toMoves(parse(earlier).to, later);
  if (!first) {
    const [head] = await gitLines(root, [
      "rev-list",
      "--ignore-missing",
      "-1",
      `--min-age=${seconds - 1}`,
      "HEAD",
      "--",
    ]);
    return { head, moves: [] };
  }
  // A clone or a new worktree begins with files that nobody wrote here.
  const { to, action } = parse(first);
  return action === "commit (initial)" ? toMoves(undefined, later) : toMoves(to, later.slice(0, -1));
}

/** The commits of the stash, oldest first. */
export const stashesOf = async (root: string): Promise<string[]> =>
  (await gitLines(root, ["rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--"])).reverse();

/** Newest first. Asking git, and not reading `.git/logs`, also serves a repository whose refs are in a reftable. */
function entriesOf(root: string, count: number): Promise<string[]> {
  const flags = ["--walk-reflogs", "--ignore-missing", `--max-count=${count}`, "--date=unix", "--format=%H %gd %gs"];
  return gitLines(root, ["log", ...flags, "HEAD", "--"]);
}

function parse(entry: string) {
  const [, to = "", seconds, action = ""] = /^(\w+) \S*?\{(\d+)\} ?([^:]*)/.exec(entry) ?? [];
  return { to, seconds: Number(seconds), action };
}

function toMoves(head: string | undefined, newestFirst: string[]): Moves {
  const entries = newestFirst.map(parse).reverse();
  return {
    head,
    moves: entries.map(({ to, action }, index) => ({ from: entries[index - 1]?.to ?? head, to, action })),
  };
}
