import { addContext, type HookInput, isUserPrompt, keepGoing, tellUser } from "@reflexkit/hook-sdk";
import { describeFindings } from "@reflexkit/review-gate";
import { count, printable } from "../text.ts";
import { awaitLateEdits } from "./edits.ts";
import { keepFailure, tellFailures } from "./failures.ts";
import { firstStartNotice } from "./first-start.ts";
import type { Review, SessionInput } from "./session.ts";

/** Gives a fresh context what it has lost or never had: the summary from before a compaction, and open findings. */
export async function startSession(review: Review, { source }: HookInput<"SessionStart">) {
  const summary = source === "compact" ? await review.session.takeSummary() : undefined;
  const findings = await review.gate.findings();
  const line = `reflex: ${count(findings.length, "review finding")} still open. \`reflexkit findings\` lists them.`;
  return [
    await firstStartNotice(review.project),
    summary !== undefined && addContext(summary),
    findings.length > 0 && addContext(describeFindings(findings)),
    findings.length > 0 && source !== "compact" && tellUser(line),
    ...(await tellFailures(review)),
  ];
}

export async function startTurn(review: Review, input: HookInput<"UserPromptSubmit">) {
  const { session } = review;
  await session.startTurn({ prompt: input.prompt, byPerson: isUserPrompt(input), cwd: input.cwd });
  // Results that came at the last Stop and were not worth continuing the turn for.
  const waiting = await session.undelivered();
  const taken = await session.confirmDelivery(waiting.map(({ id }) => id));
  return [
    // The plugin or Codex may have been installed since the session started.
    await firstStartNotice(review.project),
    ...waiting.filter(({ id }) => taken.includes(id)).map(({ text }) => addContext(text)),
    ...(await tellFailures(review)),
  ];
}

/** Work goes on in what may be another worktree. */
export const joinTurn = ({ session }: Review, { cwd }: SessionInput) => session.startTurn({ byPerson: false, cwd });

/** The turn, if one is running, ends with no Stop. The host does not wait for this, so the next may have begun. */
export const leaveTurn = ({ session }: Review, input: SessionInput) =>
  session.interrupt({ running: input.hook_event_name !== "SessionEnd", at: performance.timeOrigin });

export async function stop(review: Review, input: HookInput<"Stop">) {
  await awaitLateEdits(review, input);
  const { forAgent, forUser, findings, failure } = await review.session.stop({
    continued: input.stop_hook_active,
    working: input.background_tasks?.some(({ type }) => type !== "shell" && type !== "monitor"),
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
