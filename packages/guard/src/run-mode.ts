import type { Project } from "./project.ts";
import { projectScope } from "./state.ts";

export type RunMode = "in-process" | "command";

// In a process that lasts, this spares each later call a trip to the disk.
const noted = new Set<string>();

/** Records how calls are being judged. It writes only when that has changed. */
export async function noteRunMode(project: Project, sessionId: string, inProcess: boolean): Promise<void> {
  if (noted.has(sessionId)) return;
  noted.add(sessionId);
  await recordOf(project).update(() => (inProcess ? "in-process" : "command"));
}

/** How the guard last ran in this project, or nothing if it has judged no call here yet. */
export const readRunMode = async (project: Project): Promise<RunMode | undefined> =>
  (await recordOf(project).get()) ?? undefined;

const recordOf = (project: Project) => projectScope(project).value<RunMode | null>("guard-path", { initial: null });
