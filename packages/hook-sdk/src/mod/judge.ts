import type { Host } from "../context.ts";
import type { Outcome } from "../outcome.ts";
import { callOf } from "../protocol/call-id.ts";
import { toCommandOutput } from "../protocol/command.ts";
import type { Engine } from "./engine.ts";
import type { Occasion } from "./hand-over.ts";
import { inOneMessage, type Session } from "./session.ts";

export interface Job {
  session: Session;
  input: Occasion & { agent_id?: string };
  env: Host["env"];
  signal: AbortSignal;
}

/** Runs the handlers that Claude waits for. Those in the background stay commands. */
export function judge($: Engine, { session, input, env, signal }: Job, look: "first" | "second"): Promise<Outcome> {
  const hasSeen = async (id: string) =>
    !session.unanswered.has(callOf(id)) &&
    !(await inOneMessage($, input.agent_id, [callOf(id), callOf(input.tool_use_id)]));
  const host = { env, projectDir: env.CLAUDE_PROJECT_DIR, files: session.files, inProcess: true, hasSeen };
  const tentative = look === "first";
  return session.hooks.handle(input, { lane: "wait", host: { ...host, rewritten: !tentative }, signal, tentative });
}

/**
 * Judges, and leaves the answer for the command hook. When a handler fails nothing is left, so the command hook runs
 * the handlers under Node, where they may work, and reports them if they do not.
 */
export async function answerAhead($: Engine, job: Job): Promise<Outcome | undefined> {
  const outcome = await judge($, job, "first");
  if (job.signal.aborted || (outcome.faults.length > 0 && outcome.decision !== "deny")) return undefined;
  // A call that is held must not depend on a file.
  const isPrivate = outcome.event.startsWith("Pre") && outcome.decision !== "deny" && outcome.decision !== "ask";
  await job.session.handOver.leave(job.input, toCommandOutput(outcome).stdout, isPrivate);
  return outcome;
}
