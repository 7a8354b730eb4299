import type { Project } from "./project.ts";

/** When Claude Code last started or was prompted in this project with the plugin on. It tells the CLI which data folder is in use. */
export const lastSession = ({ store, policy }: Pick<Project, "store" | "policy">) =>
  store.project(policy.workspace.repository).value("last-session", { initial: 0 });
