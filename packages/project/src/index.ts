export { count, number } from "@reflexkit/guard";
export { lastSession } from "./last-session.ts";
export { openProject, type Project } from "./project.ts";
export { reviewWarnings } from "./review/warnings.ts";
