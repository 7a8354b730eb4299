import { type Project, projectScope } from "../project.ts";

export type GuardPath = "in-process" | "command";

// Inside Claude Code, this spares each later call a trip to the disk.
const noted = new Set<string>();

/** Records how calls are being judged. It writes only when that has changed. */
export async function noteGuardPath(project: Project, sessionId: string, inProcess: boolean): Promise<void> {
  if (noted.has(sessionId)) return;
  noted.add(sessionId);
  await recordOf(project).update(() => (inProcess ? "in-process" : "command"));
}

/** How the guard last ran in this project, or nothing if it has judged no call here yet. */
export const readGuardPath = async (project: Project): Promise<GuardPath | undefined> =>
  (await recordOf(project).get()) ?? undefined;

const recordOf = (project: Project) => projectScope(project).value<GuardPath | null>("guard-path", { initial: null });
