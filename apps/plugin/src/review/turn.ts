import { printable, stopRounds } from "@reflexkit/guard";
import { addContext, type HookInput, isUserPrompt, keepGoing, tellUser } from "@reflexkit/hook-sdk";
import { count } from "@reflexkit/project";
import { lastPromptIn } from "@reflexkit/project/review";
import { describeFindings } from "@reflexkit/review-gate";
import { awaitLateEdits } from "./edits.ts";
import { keepFailure, tellFailures } from "./failures.ts";
import { firstStartNotice } from "./first-start.ts";
import type { Review, SessionInput } from "./session.ts";

/** Gives back what a compaction has lost: the summary from before it, and open findings. */
export async function restore(review: Review) {
  const [summary, findings] = [await review.session.takeSummary(), await review.gate.findings()];
  return [summary !== undefined && addContext(summary), findings.length > 0 && addContext(describeFindings(findings))];
}

export async function startTurn(review: Review, input: HookInput<"UserPromptSubmit">) {
  const { session } = review;
  // First, since this write names the cause best when the state folder is at fault.
  const earlier = await earlierFindings(review);
  await session.startTurn({ prompt: input.prompt, byPerson: isUserPrompt(input), cwd: input.cwd });
  // Results that came at the last Stop and were not worth continuing the turn for.
  const waiting = await session.undelivered();
  const taken = await session.confirmDelivery(waiting.map(({ id }) => id));
  return [
    // Not at SessionStart, whose message only a terminal shows.
    await firstStartNotice(review.project),
    ...earlier,
    ...waiting.filter(({ id }) => taken.includes(id)).map(({ text }) => addContext(text)),
    ...(await tellFailures(review)),
  ];
}

/** A session hears at its first prompt what earlier ones left open. At SessionStart that would delay every start. */
async function earlierFindings({ state, gate }: Review) {
  const all = (await state.claim("first prompt")) ? await gate.findings() : [];
  const findings = all.filter(({ severity }) => severity !== "low");
  const line = `reflex: ${count(findings.length, "review finding")} still open. \`reflexkit findings\` lists them.`;
  return findings.length > 0 ? [addContext(describeFindings(findings)), tellUser(line)] : [];
}

/** Work goes on in what may be another worktree. */
export const joinTurn = ({ session }: Review, { cwd }: SessionInput) => session.startTurn({ byPerson: false, cwd });

/** The turn, if one is running, ends with no Stop. The host does not wait for this, so the next may have begun. */
export const leaveTurn = ({ session }: Review, input: SessionInput) =>
  session.interrupt({ running: input.hook_event_name !== "SessionEnd", at: performance.timeOrigin });

export async function stop(review: Review, input: HookInput<"Stop">) {
  const { forAgent, forUser, findings, failure } = await review.session.stop({
    lastMessage: input.last_assistant_message,
    otherRounds: await stopRounds(review.project, review.sessionId),
    startedAt: () => lastPromptIn(input.transcript_path),
    continued: input.stop_hook_active,
    working: input.background_tasks?.some(({ type }) => type !== "shell" && type !== "monitor"),
    awaitEdits: () => awaitLateEdits(review, input),
    signal: review.signal,
  });
  await keepFailure(review, failure);
  // Someone without Codex hears that once, not after every turn.
  const isNews = failure?.kind !== "not-installed" || findings.length > 0;
  return [
    forAgent !== undefined && keepGoing(forAgent),
    forUser !== undefined && isNews && tellUser(`reflex: ${printable(forUser)}`),
    ...(await tellFailures(review)),
  ];
}
