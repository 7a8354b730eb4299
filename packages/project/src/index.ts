export { lastSession } from "./last-session.ts";
export { openProject, type Project } from "./project.ts";
export { misplacedLimits } from "./settings/review.ts";
export { count, number } from "./text.ts";
