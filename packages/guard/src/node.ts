// What the guard can do only under Node. It is loaded for the few calls that need it.

export * from "./history/checkout.ts";
export { assess } from "./loss/assessment.ts";
export { lossOf, readCopies, sweepCopies } from "./loss/copies.ts";
export { copiesFolder } from "./loss/settings.ts";
export { noteUncommitted } from "./loss/turn-start.ts";
export { maskedLine } from "./masked-line.ts";
export { secretsEnteringGit } from "./secrets/git.ts";
