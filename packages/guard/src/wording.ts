import type { Decision, Match, Workspace } from "@reflexkit/rule-engine";
import type { Outcome } from "./call.ts";
import { oneLine, printable, shortPath } from "./text.ts";

/** Why the call does not simply run. Claude reads it, and so does a user who is asked. */
export function reasonFor(outcome: Outcome | undefined, { action, message, refusal }: Decision): string | undefined {
  if (outcome === "asked") return printable(message);
  if (outcome === "paused") return `${message}\nPaused once. If this call is still right, repeat it and it will run.`;
  if (outcome !== "blocked") return undefined;
  if (refusal) return refusal;
  return action === "ask"
    ? `${message}\nThis needs the user's yes, which a skill's text cannot ask for. Run it with the Bash tool instead.`
    : `${message}\nDo not try another way to the same effect. If the task needs it, tell the user.`;
}

/** The messages that join Claude's context when the call may run. */
export function contextFor(outcome: Outcome | undefined, { matches }: Decision): string[] {
  if (outcome === "blocked" || outcome === "paused") return [];
  return matches.filter(({ action }) => outcome === "advised" || action === "proceed").map(({ message }) => message);
}

const verbs: Partial<Record<Outcome, string>> = {
  blocked: "Blocked",
  paused: "Paused once",
  asked: "Held for your answer",
};

/** Which rule held the call, where it is defined and how to change it. A call that runs is not mentioned. */
export function lineForUser(outcome: Outcome | undefined, decision: Decision, workspace: Workspace) {
  const verb = outcome && verbs[outcome];
  if (!verb) return undefined;
  const strictest = decision.matches.filter(({ action }) => action === decision.action);
  const first = strictest.find(({ source }) => source.scope !== "built-in") ?? strictest[0];
  const others = strictest.filter((match) => match !== first);
  if (!first) return `reflex: Blocked a call that cannot be checked. ${decision.message}`;
  const also = others.length > 0 ? ` Also matched: ${others.map(({ rule }) => rule).join(", ")}.` : "";
  return printable(oneLine(`reflex: ${verb} ${origin(first, workspace)}${also}`, 600));
}

function origin({ rule, source }: Match, workspace: Workspace): string {
  return source.scope === "built-in"
    ? `by the built-in rule ${rule}. To turn it off, list it under "disable" in ${shortPath(workspace.projectFile, workspace)}.`
    : `by the rule ${rule}. To change it, edit ${shortPath(source.file, workspace)}:${source.line}.`;
}
