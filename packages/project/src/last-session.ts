import { projectScope } from "@reflexkit/guard";
import type { Project } from "./project.ts";

/** When the plugin last saw a start or a prompt in this project. It tells the CLI which data folder is in use. */
export const lastSession = (project: Pick<Project, "store" | "policy">) =>
  projectScope(project).value("last-session", { initial: 0 });
