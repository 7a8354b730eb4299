import { dirname, join } from "node:path";
import { readActivity } from "@reflexkit/guard";
import { createGate, type Gate } from "@reflexkit/review-gate";
import { stateFolder } from "@reflexkit/session-store";
import type { Project } from "../project.ts";
import { findReviewer } from "./reviewer-choice.ts";
import { sendable } from "./sendable.ts";

/** The project's gate, with the user's reviewer. A hook passes its transcript, beside which other sessions' lie. */
export function openGate(project: Project, transcript?: string): Gate {
  const { env, policy, settings, store } = project;
  const mayBeSent = sendable(project);
  return createGate({
    project: policy.workspace.folder,
    store,
    stateKey: policy.workspace.repository,
    snapshots: join(stateFolder(env), "snapshots"),
    // With no reviewer to read it, the search for related code is spared.
    settings: { ...settings.review, diffOnly: settings.review.diffOnly || !findReviewer(project) },
    hostPid: Number(env.CLAUDE_PID) || undefined,
    dismissCommand: "reflexkit findings dismiss",
    reviewer: async (request) => (await import("./reviewer.ts")).askReviewer(project, request),
    // The gate resolves links itself.
    mayBeSent: (path) => mayBeSent(path, { followLinks: false }),
    async activityOf(session, since) {
      const { calls, knownSince = Number.POSITIVE_INFINITY } = await readActivity(store, session);
      return knownSince > since ? undefined : calls.filter(({ end = since }) => end >= since);
    },
    async commandsOf(session, since) {
      if (!transcript) return undefined;
      return (await import("./transcript.ts")).commandsIn(join(dirname(transcript), `${session}.jsonl`), since);
    },
  });
}
