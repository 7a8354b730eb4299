export { advise, diagnose, summarize } from "./advice.ts";
export { reviewEdit } from "./edits.ts";
export { openReview } from "./session.ts";
export { joinTurn, leaveTurn, restore, startTurn, stop } from "./turn.ts";
