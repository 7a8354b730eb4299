import type { GuardOptions } from "@reflexkit/guard";
import { readRounds } from "@reflexkit/review-gate/status";
import type { Project } from "../project.ts";

/** Stop rules and review share one limit on how often a turn is blocked. */
export const reviewRounds: GuardOptions["rounds"] = async (project, sessionId) => {
  const { enabled, maxRounds = 3 } = (project as Project).settings.review;
  return { limit: maxRounds, spent: enabled ? await readRounds(project.store, sessionId) : 0 };
};
