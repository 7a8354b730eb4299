import { addContext, type HookInput } from "@reflexkit/hook-sdk";
import type { Project } from "@reflexkit/project";
import { openGate } from "@reflexkit/project/review";
import type { Advice, Gate, GateSession } from "@reflexkit/review-gate";
import type { Scope } from "@reflexkit/session-store";
import { keepFailure } from "./failures.ts";

export type SessionInput = Pick<HookInput, "session_id" | "transcript_path" | "cwd" | "hook_event_name">;

/** What a handler works with. */
export interface Review {
  project: Project;
  sessionId: string;
  gate: Gate;
  session: GateSession;
  /** This session's part of the store. */
  state: Scope;
  signal: AbortSignal;
}

export function openReview(project: Project, input: SessionInput, signal: AbortSignal): Review {
  const { session_id: sessionId } = input;
  const gate = openGate(project, input.transcript_path);
  return {
    project,
    sessionId,
    gate,
    session: gate.session(sessionId),
    state: project.store.session(sessionId),
    signal,
  };
}

/**
 * Runs a job that nobody waits for, and hands its result to the host. That counts as delivered: the host keeps it for
 * Claude's next tool result or prompt, even past a Stop. A FAIL would then repeat that Stop's findings, so it is left
 * for the guard to pass on with a tool call. What goes wrong is kept for a hook that the user can hear.
 */
export async function deliverLater(review: Review, job: () => Promise<Advice>) {
  try {
    const { notice, failure } = await job();
    await keepFailure(review, failure);
    const taken = notice && notice.verdict !== "FAIL" ? await review.session.confirmDelivery([notice.id]) : [];
    return notice && taken.length > 0 && addContext(notice.text);
  } catch (error) {
    const failure = { kind: "fault", message: String(error), remedy: "`reflexkit doctor` may show the cause." };
    // If the state cannot be written, the next Stop runs into that too, and says so.
    await keepFailure(review, failure).catch(() => {});
    return undefined;
  }
}
