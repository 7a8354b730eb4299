import { decideTurn, type Rule } from "@reflexkit/rule-engine";
import type { Project } from "../project.ts";
import type { NodeFeatures } from "../run.ts";
import { historyFacts, type Session } from "./facts.ts";
import { latestSession } from "./state.ts";

/** The session that a command was run from, or else the project's latest. Without either, its history is empty. */
export async function currentSession(project: Project, node: () => Promise<NodeFeatures>): Promise<Session> {
  const sessionId =
    project.env.CLAUDE_CODE_SESSION_ID ||
    (await latestSession(project)
      .get()
      .catch(() => null));
  return { project, node, sessionId: sessionId ?? "none" };
}

/** Each rule whose requirements are unmet at this moment, with a sentence for each. */
export async function unmetRules(session: Session): Promise<{ rule: string; unmet: readonly string[] }[]> {
  const { policy } = session.project;
  const rules = policy.rules.flatMap((rule): Rule[] => {
    const { name, when, requires, action, message } = rule.definition;
    return requires
      ? [{ ...rule, literals: [""], definition: { name, on: "stop", when, requires, action, message } }]
      : [];
  });
  const { matches } = await decideTurn({ on: "stop", text: "" }, { ...policy, rules }, historyFacts(session));
  return matches.map(({ rule, unmet = [] }) => ({ rule, unmet }));
}
