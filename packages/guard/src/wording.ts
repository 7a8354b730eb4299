import { type Decision, type Match, type Policy, suggestException } from "@reflexkit/rule-engine";
import type { Call, Outcome } from "./call.ts";
import { oneLine, printable, shortPath } from "./text.ts";

const NO_OTHER_WAY = "Do not try another way to the same effect.";

/** Why the call does not simply run. The user reads a question, and the agent reads a refusal. */
export function reasonFor(outcome: Outcome | undefined, decision: Decision, call: Call): string | undefined {
  const { action, message, refusal } = decision;
  if (outcome === "asked") return printable(`reflex asks before this call runs.\n${message}`);
  if (outcome === "paused") return `${message}\nPaused once. If this call is still right, repeat it and it will run.`;
  if (outcome !== "blocked") return undefined;
  if (refusal) return refusal;
  const isOnlyEarly = decision.matches.every((match) => match.action !== action || match.unmet);
  if (action !== "ask" && isOnlyEarly) return `${message}\nSee to that first, and then repeat this call.`;
  if (action !== "ask") return `${message}\n${NO_OTHER_WAY} If the task needs it, tell the user.`;
  return call.hook_event_name === "PreSkillShellCommand"
    ? `${message}\nThis needs the user's approval, which a skill's text cannot ask for. Run it with the Bash tool instead.`
    : `${message}\nThis needs the user's approval, and nobody can be asked here. ${NO_OTHER_WAY} Put it to the user in your reply.`;
}

/** The messages that join the agent's context when the call may run. */
export function contextFor(outcome: Outcome | undefined, { matches }: Decision): string[] {
  if (outcome === "blocked" || outcome === "paused") return [];
  const advice = matches.filter(({ action }) => outcome === "advised" || action === "proceed");
  return [...advice.map(({ message }) => message), ...(outcome === "asked" ? [IF_NOT_APPROVED] : [])];
}

const IF_NOT_APPROVED =
  "reflex: This call needed the user's approval. If it did not run, the user refused or nobody can be asked here. " +
  "In that case, do not try another way to the same effect, and tell the user.";

const verbs: Partial<Record<Outcome, string>> = {
  blocked: "Blocked",
  paused: "Paused once",
  asked: "Asked",
};

/** Which rule stopped the call, where it is defined and how to change it. A call that runs is not mentioned. */
export function lineForUser(outcome: Outcome | undefined, decision: Decision, policy: Policy) {
  const verb = outcome && verbs[outcome];
  if (!verb) return undefined;
  const strictest = decision.matches.filter(({ action }) => action === decision.action);
  const first = strictest.find(({ source }) => source.scope !== "built-in") ?? strictest[0];
  const others = strictest.filter((match) => match !== first);
  if (!first) return `reflex: Blocked a call that cannot be checked. ${decision.message}`;
  const also = others.length > 0 ? ` Also matched: ${others.map(({ rule }) => rule).join(", ")}.` : "";
  return printable(oneLine(`reflex: ${verb} ${origin(first, policy)}${also}`, 600));
}

function origin(match: Match, policy: Policy): string {
  const { rule, source } = match;
  const { workspace } = policy;
  if (source.scope !== "built-in")
    return `by the rule ${rule}. To change it, edit ${shortPath(source.file, workspace)}:${source.line}.`;
  const { file, exception } = suggestException(match, policy);
  return `by the built-in rule ${rule}. To allow this, add ${exception} to ${shortPath(file, workspace)}, or list the rule under "disable".`;
}
