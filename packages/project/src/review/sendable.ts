import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isReadRejected, PROJECT_FILE } from "@reflexkit/rule-engine";
import { openProject, type Project } from "../project.ts";

type MayBeSent = (path: string, options?: { followLinks: boolean }) => Promise<boolean>;

/**
 * Judges absolute paths. Claude may start above or beside a project, whose settings are then not among the session's,
 * but whose opt-out and `read` rules still speak for its files.
 */
export function sendable(project: Project): MayBeSent {
  const { env, files, policy } = project;
  const known = new Map<string, Promise<Project>[]>();

  function projectsAround(folder: string): Promise<Project>[] {
    let found = known.get(folder);
    if (!found) {
      const holdsStart = !/^\.\.(?:[\\/]|$)/.test(relative(folder, policy.workspace.folder));
      found = holdsStart || dirname(folder) === folder ? [] : projectsAround(dirname(folder));
      if (!holdsStart && existsSync(join(folder, PROJECT_FILE)))
        found = [...found, openProject({ env, files, projectDir: folder })];
      known.set(folder, found);
    }
    return found;
  }

  return async (path, options) => {
    // The path may itself be a project's folder, as in `cd api && make`.
    for (const other of await Promise.all(projectsAround(path))) {
      if (!other.settings.review.enabled || (await isReadRejected(path, other.policy, options))) return false;
    }
    return !(await isReadRejected(path, policy, options));
  };
}
