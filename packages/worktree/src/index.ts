export { type Activity, type Author, authorOf, couldWrite } from "./author.ts";
export type { Change, ChangeOptions, ChangeSet } from "./changes/change.ts";
export { changesFrom } from "./changes/changes-from.ts";
export { changesSince } from "./changes/changes-since.ts";
export { type Snapshot, type SnapshotOptions, snapshotAt, takeSnapshot } from "./changes/snapshot.ts";
export { type Interval, timesOf } from "./changes/times.ts";
export { type Revision, withoutOwnRevisions } from "./content/blame.ts";
export { hunksBetween, similarity } from "./content/compare.ts";
export {
  ABSENT,
  type Content,
  type Format,
  fingerprint,
  fromText,
  hash,
  MAX_FILE_BYTES,
  readContent,
} from "./content/content.ts";
export { type Checkout, findCheckout, worktreesOf } from "./git/checkout.ts";
export { filteredFiles } from "./git/hidden.ts";
export { commitOf, GitError, type GitOptions, gitBytes, gitFields, gitLines, mergeBase } from "./git/run.ts";
export { type Status, statusOf } from "./git/status.ts";
export { readTree, type Tree } from "./git/tree.ts";
export { realPath, statOf, within } from "./paths.ts";
export { walk } from "./walk.ts";
