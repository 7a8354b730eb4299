export { type Checkout, findCheckout, worktreesOf } from "./git/checkout.ts";
export { commitOf, GitError, type GitOptions, gitBytes, gitFields, gitLines, mergeBase } from "./git/run.ts";
export { type Status, statusOf } from "./git/status.ts";
export { realPath, statOf, within } from "./paths.ts";
