import { readDecisions } from "@reflexkit/guard";
import type { Project } from "@reflexkit/project";
import { openGate } from "@reflexkit/project/review";
// What review and the guard can tell a reflection.
import { describeFindings } from "@reflexkit/review-gate";

const MOST_HELD_CALLS = 20;

export async function openFindings(project: Project): Promise<string | undefined> {
  const findings = await openGate(project).findings();
  return findings.length > 0 ? describeFindings(findings) : undefined;
}

export async function heldCalls(project: Project, sessionId: string, since: number): Promise<string | undefined> {
  const held = (await readDecisions(project))
    .filter(
      ({ session, at, outcome }) => session === sessionId && at >= since && !["passed", "advised"].includes(outcome),
    )
    .slice(-MOST_HELD_CALLS)
    .map(({ outcome, rules, call }) => `- ${outcome} by ${rules[0] ?? "a limit"}: ${JSON.stringify(call)}`);
  return held.length > 0 ? ["Calls that the guard held in this turn:", ...held].join("\n") : undefined;
}
