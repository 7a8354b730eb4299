import type { Change as FileChange } from "@reflexkit/worktree";
import type { NotCovered } from "../results.ts";

/** A change that is up for review. Its texts are not masked. */
export interface Change extends Omit<FileChange, "times"> {
  /** Missing for a change that is only carried from an earlier turn. */
  times?: FileChange["times"];
  renamedFrom?: string;
  /** An edit tool made it, so it was written by hand and not by a program. */
  byTool?: boolean;
  /** Someone else may have made it: it appeared while a background command or another session's call ran. */
  inDoubt?: boolean;
  /** Another session made it, and ended before it was reviewed. */
  inherited?: boolean;
}

/** A change that no review covers, by its absolute path. */
export interface Omission extends NotCovered {
  /** It is of a kind that is never sent, so the rest can pass without it. */
  byDesign?: boolean;
}

export interface Selection {
  changes: Change[];
  omissions: Omission[];
}
