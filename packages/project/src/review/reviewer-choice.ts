import { findClaude, findCodex } from "@reflexkit/codex-client/find";
import type { Project } from "../project.ts";

export const usesClaude = ({ settings }: Project): boolean => settings.review.reviewer === "claude";

export const reviewerName = (project: Project): string => (usesClaude(project) ? "Claude" : "Codex");

/** The path of the reviewer's program, or undefined if it is not installed. Starts no process. */
export const findReviewer = (project: Project): string | undefined =>
  (usesClaude(project) ? findClaude : findCodex)({ env: project.env });
