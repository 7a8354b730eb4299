import { stateFolder } from "@reflexkit/session-store";
import type { Limits } from "@reflexkit/worktree/loss";
import type { Project } from "../project.ts";

/** How much room the saved copies may take, and how long they are kept. */
export interface UndoSettings {
  maxMegabytes?: number | undefined;
  maxDays?: number | undefined;
}

export const copiesFolder = (env: Project["env"]): string => `${stateFolder(env)}/copies`;

export function limitsOf({ undo: { maxMegabytes = 2048, maxDays = 7 } = {} }: Project): Limits {
  return { maxBytes: maxMegabytes * 2 ** 20, maxAgeMs: maxDays * 86_400_000 };
}
