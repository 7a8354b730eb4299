import type { Content } from "../content/content.ts";
import type { Interval } from "./times.ts";

export interface Change {
  path: string;
  /** The checkout that contains it, or the project's folder outside git. */
  root: string;
  /** The file at the snapshot, plus what git has brought into it since. `ABSENT` for a new file. */
  before: Content;
  /** `ABSENT` for a deleted file. */
  after: Content;
  /** The file's version in the commit that was checked out at the snapshot, if it is in that commit. */
  committed?: string;
  /** Git has brought something into it, which is part of `before`. */
  hasIncoming?: boolean;
  /** `after` is on a branch that is no longer checked out. */
  onOtherBranch?: boolean;
  /** When it changed, as far as the disk can tell. */
  times: Interval[];
}

export interface ChangeSet {
  changes: Change[];
  /** Folders in which a change may have been missed. */
  unseen: { path: string; reason: string; cause: "git" | "other" }[];
}

export interface ChangeOptions {
  /** Also reports what a checkout, pull, merge, reset or stash did to the files. */
  incoming?: boolean;
  /**
   * Gives the text that an uncommitted file had at the snapshot. Without it, `before` is the committed file. `version`
   * is missing if the snapshot did not read the file. `near` has other versions, with which it may share lines.
   */
  recall?(path: string, version: string | undefined, near: Content[]): Content | undefined;
  /** Files that are known to have been written, with the version written. They are compared even if git ignores them. */
  written?: readonly { path: string; version: string }[];
  /** The roots of more checkouts to compare, such as older worktrees, and of new worktrees to leave out. */
  include?: readonly string[];
  exclude?: readonly string[];
}
