import { type HookInput, resultOf, taskNoticeOf } from "@reflexkit/hook-sdk";
import { attemptsIn, type Decision, outcomeOf } from "@reflexkit/rule-engine";
import { readActivity } from "../activity/log.ts";
import { callKey } from "../activity/windows.ts";
import type { Call, FinishedCall } from "../call.ts";
import type { NodeFeatures, Run } from "../run.ts";
import { inCheckout } from "./facts.ts";
import { needsOf } from "./needs.ts";
import { historyOf, type OpenCall } from "./state.ts";

/** Notes which requirements a call that is about to run may meet. After it, the shell may be in another folder. */
export async function openAttempts(run: Run, call: Call, decision: Decision): Promise<void> {
  const { policy } = run.project;
  if (!needsOf(policy).requirements) return;
  const who = { id: call.tool_use_id, agent: call.agent_id };
  const attempts = await attemptsIn({ tool: call.tool_name, input: call.tool_input, cwd: call.cwd }, decision, policy);
  const open = { ...who, start: Date.now(), attempts };
  const { openCalls, attempt } = historyOf(run);

  const reportsEnd = call.tool_name.startsWith("mcp__") || decision.effects.some(({ kind }) => kind === "run");
  if (!reportsEnd)
    await Promise.all(
      attempts.map(({ key, root }) => attempt(key).set({ outcome: "passed", pass: { root, at: open.start } })),
    );
  else if (attempts.length > 0) await openCalls.set(callKey(who), open);
  // A call that the user refused never ends, and some gateways give its id to a later one.
  else if (await openCalls.get(callKey(who))) await openCalls.delete(callKey(who));
}

/** Records what became of a call's attempts. */
export async function closeAttempts(run: Run, call: FinishedCall): Promise<void> {
  if (!needsOf(run.project.policy).requirements) return;
  const key = callKey({ id: call.tool_use_id, agent: call.agent_id });
  const open = await run.withState(historyOf(run).openCalls.get(key));
  if (!open) return;
  const { succeeded, task } = resultOf(call);
  await close(run, key, open, task ? { task } : { succeeded });
}

/** The host announces the end of a background task in a prompt of its own. */
export async function closeBackgroundAttempts(run: Run, input: HookInput<"UserPromptSubmit">): Promise<void> {
  const { task, succeeded } = taskNoticeOf(input) ?? {};
  if (!task || !needsOf(run.project.policy).requirements) return;
  const open = await run.withState(historyOf(run).openCalls.get(task));
  if (open) await close(run, task, open, { succeeded });
}

async function close(run: Run, key: string, open: OpenCall, end: { succeeded?: boolean; task?: string }) {
  const { succeeded, task } = end;
  const history = historyOf(run);
  const ends = await Promise.all(
    open.attempts.map(async (attempt) => {
      // A host that does not report the exit status hides it as a pipe does.
      const isKnown = succeeded !== undefined || task !== undefined;
      const outcome = isKnown ? outcomeOf(attempt, task ? "running" : succeeded ? "passed" : "failed") : "hidden";
      const look = async (node: NodeFeatures) =>
        node.afterPass(attempt, open.start, open.task !== undefined, await callsBeside(open, run));
      const files = outcome === "passed" && attempt.expires ? await inCheckout(run, look) : undefined;
      return { key: attempt.key, outcome, latest: { root: attempt.root, at: open.start, ...files } };
    }),
  );
  await run.yieldToNode();

  const written = ends.map(({ key, outcome, latest }) =>
    history.attempt(key).update(({ pass }) => ({
      outcome,
      pass: outcome === "passed" ? latest : outcome === "failed" ? undefined : pass,
    })),
  );
  const moved = history.openCalls.update((calls) => {
    calls.delete(key);
    if (task) calls.set(task, { ...open, task });
  });
  await run.withState(Promise.all([...written, moved]));
}

/** The session's other calls meanwhile. A server that runs all along would make every write a foreign one. */
async function callsBeside({ agent, start }: OpenCall, { project, sessionId }: Run) {
  const { calls } = await readActivity(project.store, sessionId);
  return calls
    .filter((call) => !call.background && (call.agent === agent ? call.start > start : (call.end ?? Infinity) >= start))
    .map((call) => (call.start < start ? { ...call, paths: [] } : call));
}

/** Whether a required command is among these background tasks. */
export async function isAwaited(run: Run, tasks: readonly { id: string }[] = []): Promise<boolean> {
  const open = tasks.length > 0 && (await run.withState(historyOf(run).openCalls.read()));
  return Boolean(open && tasks.some(({ id }) => open.has(id)));
}
