import type { Capabilities } from "../context.ts";
import { emptyOutcome, type Outcome, withFault } from "../outcome.ts";
import { describeError, type Fields } from "../values.ts";
import type { Engine } from "./engine.ts";
import { hasSeen, type Session } from "./session.ts";
import { setup } from "./setup.ts";

export interface Question {
  session: Session;
  input: Fields & { hook_event_name: string; tool_use_id: string; agent_id?: string };
  /** Whether there is somebody to ask about this call. */
  canAsk: boolean;
  /** The handlers have overrun or hung inside the mod, so they are not tried there again. */
  hasFailed: boolean;
  signal?: AbortSignal;
}

/** The longest that the host lets a mod wait for a process. */
const NODE_TIMEOUT_MS = 10 * 60_000;

/** Runs the handlers inside Claude Code, or under Node if one fails there, and shows the user their messages. */
export async function answer($: Engine, question: Question): Promise<Outcome> {
  const { session, input, canAsk, hasFailed, signal } = question;
  const can = { ask: canAsk, rewriteInput: false, replaceOutput: true, keepGoing: false };
  const host = { ...session.host, can, hasSeen: (id: string) => hasSeen($, input.agent_id, input.tool_use_id, id) };
  const tried = hasFailed
    ? undefined
    : await setup.hooks.handle(input, { lane: "wait", host, signal, tentative: true });
  // The call was interrupted, or the host has given up on this hook and turned to its `catch`.
  signal?.throwIfAborted();

  // Nothing that Node could add would change a refusal.
  const isSettled = tried && (tried.faults.length === 0 || tried.decision === "deny");
  const partial = { ...(tried ?? emptyOutcome(input.hook_event_name)), faults: [] };
  const outcome = isSettled ? partial : await answerInNode($, question, can, partial);
  for (const line of [...outcome.messages, ...outcome.faults]) $.ui.log(line);
  if (outcome.notification) await $.ui.notify(outcome.notification);
  return outcome;
}

/** If Node cannot answer either, the user decides about a call that has yet to run. */
async function answerInNode($: Engine, { session, input }: Question, can: Capabilities, partial: Outcome) {
  const { env, projectDir } = session.host;
  try {
    const { stdout, stderr } = await $.process.run(["node", `${env.CLAUDE_PLUGIN_ROOT}/${setup.script}`, "--for-mod"], {
      cwd: projectDir,
      env,
      stdin: JSON.stringify({ input, can }),
      timeoutMs: NODE_TIMEOUT_MS,
    });
    // A preloaded module may have printed lines of its own.
    const line = stdout.split("\n").findLast((one) => one.startsWith('{"outcome":'));
    if (!line) throw new Error(stderr.trim());
    return JSON.parse(line).outcome as Outcome;
  } catch (error) {
    const problem = `${setup.name} needs Node to check this call, and Node did not answer: ${describeError(error)}`;
    if (!input.hook_event_name.startsWith("Pre")) return withFault(partial, problem);
    return { ...partial, decision: "ask", reasons: [...partial.reasons, problem] } satisfies Outcome;
  }
}
