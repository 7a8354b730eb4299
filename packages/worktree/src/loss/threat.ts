import type { Stats } from "node:fs";

/** Something that a command is about to do. All paths are absolute. */
export type Threat = PathThreat | GitThreat;

/** A file or folder is deleted or overwritten. */
export interface PathThreat {
  kind: "delete" | "overwrite";
  path: string;
  /** Narrows it to some of what is in a folder. Without it, a folder goes whole. */
  select?: Selector;
  /** Set when it may go for fewer files than these. An undo then brings back only those that it did go for. */
  uncertain?: boolean;
}

/** `take` is the entry with all that is in it, and `enter` asks again about each entry of a folder. */
export type Selector = (path: string, isFolder: boolean) => "take" | "enter" | "skip";

/** Git throws something away in the repository around `cwd`. */
export interface GitThreat {
  kind: "git";
  cwd: string;
  /** The kinds of content that go, in the files that `pathspecs` select. */
  content?: readonly ("unstaged" | "staged" | "untracked" | "ignored")[];
  pathspecs?: readonly string[];
  /** The revision whose files take their place. */
  source?: string;
  /** The selected files are deleted, as by `git rm`. */
  deletes?: boolean;
  /** It acts in the submodules that `pathspecs` select, and not on this repository's own files. */
  inSubmodules?: boolean;
  /** It acts in them as well, as `--recurse-submodules` asks. Unless this says, the setting `submodule.recurse` does. */
  recurses?: boolean;
  /** What `git clean` leaves: untracked folders without `-d`, repositories without `-ff`, and its `-e` patterns. */
  spares?: { folders?: boolean; repositories?: boolean; patterns?: readonly string[] };
  /** Refs that are deleted, or moved `to` a revision. A name that ends in a slash stands for all refs below it. */
  refs?: readonly { name: string; to?: string }[];
  /** `refs` are remote-tracking ones, whose branches are deleted on the remote itself. */
  onRemote?: boolean;
  /** A stash entry such as `stash@{0}`, or `all`. */
  stash?: string;
  /** Worktrees and submodules that are removed. */
  checkouts?: readonly string[];
}

/** What one threat would destroy. */
export interface Loss {
  threat: Threat;
  /** Files that git cannot give back and that no build makes again. */
  files: LostFile[];
  /** Refs and stash entries that go or move, whether or not their commits are elsewhere too. */
  refs: DroppedRef[];
  /** Folders and committed files that go with them, and files that git would add. An exact undo needs these. */
  others: string[];
  /** Where git overwrites files: the commit that is checked out, and the names whose index entries change. */
  checkout?: { root: string; head: string | undefined; index: string[] };
  /** The search ended early, because there are more files than can be saved. */
  truncated?: true;
  /** Why a part of it could not be looked at. */
  unreadable?: string;
}

export interface LostFile {
  path: string;
  stats: Stats;
  state: FileState;
  content?: "secrets" | "database";
  /** A log, a leftover, or what a filter keeps out of git. Nothing makes it again, but it is seldom missed. */
  minor?: true;
}

/** `unversioned` is a file outside any repository, and `history` is a part of a `.git` folder. */
export type FileState = "changed" | "conflicted" | "untracked" | "ignored" | "unversioned" | "history";

export interface DroppedRef {
  /** The checkout in which the command runs. */
  root: string;
  /** A full name such as `refs/heads/spike`, `HEAD` when it is detached, or `refs/stash`. */
  name: string;
  id: string;
  /** A stash entry's description. */
  message?: string;
  /** For a stash entry whose files have all been changed again, as by `git stash apply`, when it was made. */
  appliedSince?: number | undefined;
  /** How many of its commits no other ref has. */
  commits: number;
  /** Whether another commit has their changes all the same, as after a squash merge. */
  merged: boolean;
  /** The tips of the refs that stay. */
  kept: readonly string[];
}
