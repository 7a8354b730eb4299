export {
  bytesPerCopy,
  type Copy,
  type Label,
  type Limits,
  type SavedCheckout,
  type SavedFile,
  type SavedRef,
} from "./copies/copy.ts";
export { type Restored, restoreCopy, stillLost } from "./copies/restore.ts";
export { type Saved, saveCopy } from "./copies/save.ts";
export { listCopies, pruneCopies, type StoredCopy } from "./copies/store.ts";
export { findLosses } from "./loss/find-losses.ts";
export type { DroppedRef, GitThreat, Loss, LostFile, PathThreat, Selector, Threat } from "./loss/threat.ts";
export { lastUnchanged, type Uncommitted, uncommittedIn } from "./loss/tracking.ts";
