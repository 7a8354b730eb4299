import { readDecisions } from "@reflexkit/guard";
import type { Project } from "@reflexkit/project";
import { openGate } from "@reflexkit/project/review";
// What review and the guard can tell a reflection.
import { describeFindings } from "@reflexkit/review-gate";

const MOST_CALLS = 20;

export async function openFindings(project: Project): Promise<string | undefined> {
  const findings = await openGate(project).findings();
  return findings.length > 0 ? describeFindings(findings) : undefined;
}

export async function stoppedCalls(project: Project, sessionId: string, since: number): Promise<string | undefined> {
  const stopped = (await readDecisions(project))
    .filter(
      ({ session, at, outcome }) => session === sessionId && at >= since && !["passed", "advised"].includes(outcome),
    )
    .slice(-MOST_CALLS)
    .map(({ outcome, rules, call }) => `- ${outcome} by ${rules[0] ?? "a limit"}: ${JSON.stringify(call)}`);
  return stopped.length > 0 ? ["Calls that the guard stopped in this turn:", ...stopped].join("\n") : undefined;
}
