import type { Project } from "@reflexkit/guard";
import { takeWarnings } from "@reflexkit/review-gate/status";

/** The FAILs of background reviews that Claude has yet to read. */
export const reviewWarnings = ({ store }: Project, sessionId: string): Promise<string[]> =>
  takeWarnings(store, sessionId);
