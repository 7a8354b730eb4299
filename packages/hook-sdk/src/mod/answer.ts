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

/** The reasons that Node did not answer, of which the user has heard. */
const told = new Set<string>();

/** Runs the handlers inside Claude Code, or under Node if one fails there, and shows the user their messages. */
export async function answer($: Engine, question: Question): Promise<Outcome> {
  const tried = await answerHere($, question, true);
  const outcome = isSettled(tried)
    ? { ...tried, faults: [] }
    : await answerInNode($, question).catch((error: unknown) => answerWithoutNode($, question, error));
  for (const line of [...outcome.messages, ...outcome.faults]) $.ui.log(line);
  if (outcome.notification) await $.ui.notify(outcome.notification);
  return outcome;
}

/** Nothing that Node could add would change a refusal. */
const isSettled = ({ faults, decision }: Outcome) => faults.length === 0 || decision === "deny";

const capabilities = (ask: boolean): Capabilities => ({
  ask,
  rewriteInput: false,
  replaceOutput: true,
  keepGoing: false,
});

async function answerHere($: Engine, question: Question, hasFallback: boolean): Promise<Outcome> {
  const { session, input, canAsk, hasFailed, signal } = question;
  if (hasFailed) return withFault(emptyOutcome(input.hook_event_name), "The mod failed.");
  const host = {
    ...session.host,
    can: capabilities(canAsk),
    hasFallback,
    hasSeen: (id: string) => hasSeen($, input.agent_id, input.tool_use_id, id),
  };
  const outcome = await setup.hooks.handle(input, { lane: "wait", host, signal, tentative: true });
  // The call was interrupted, or the host has given up on this hook and turned to its `catch`.
  signal?.throwIfAborted();
  return outcome;
}

async function answerInNode($: Engine, { session, input, canAsk }: Question): Promise<Outcome> {
  const { env, projectDir } = session.host;
  const { stdout, stderr } = await $.process.run(["node", `${env.CLAUDE_PLUGIN_ROOT}/${setup.script}`, "--for-mod"], {
    cwd: projectDir,
    env,
    stdin: JSON.stringify({ input, can: capabilities(canAsk) }),
    timeoutMs: NODE_TIMEOUT_MS,
  });
  // A preloaded module may have printed lines of its own.
  const line = stdout.split("\n").findLast((one) => one.startsWith('{"outcome":'));
  if (!line) throw new Error(stderr.trim());
  return JSON.parse(line).outcome;
}

/** The handlers get another try, knowing that there is no Node. If they fail again, the user decides about the call. */
async function answerWithoutNode($: Engine, question: Question, error: unknown): Promise<Outcome> {
  const tried = await answerHere($, question, false);
  const outcome = { ...tried, faults: [] };
  const problem = `${setup.name} needs Node to check this call in full, and Node did not answer: ${describeError(error)}`;
  if (!isSettled(tried) && tried.event.startsWith("Pre")) {
    return { ...outcome, decision: "ask", reasons: [...tried.reasons, problem] };
  }
  const isNew = !told.has(problem);
  told.add(problem);
  return isNew ? withFault(outcome, problem) : outcome;
}
