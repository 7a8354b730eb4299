import type { Action, Decision } from "@reflexkit/rule-engine";
import type { Call, Outcome } from "./call.ts";
import type { Project } from "./project.ts";
import { projectScope } from "./state.ts";

export interface LoggedDecision {
  /** Milliseconds since the epoch. */
  at: number;
  session: string;
  agent?: string;
  tool: string;
  /** The command, or else the path, URL or tool that a rule fired on: one line, with secrets masked. */
  call: string;
  action: Action;
  outcome: Outcome;
  /** Every rule that matched, strictest first. There is none when the call was past a limit. */
  rules: string[];
}

export async function logDecision(project: Project, call: Call, decision: Decision, outcome: Outcome): Promise<void> {
  const { command } = call.tool_input;
  const text = typeof command === "string" ? command : (decision.matches[0]?.matched ?? "");
  // Most calls match no rule, and need not build the masker's patterns.
  const { maskedLine } = await import("./masked-line.ts");
  return logOf(project).append({
    at: Date.now(),
    session: call.session_id,
    agent: call.agent_id,
    tool: call.tool_name,
    call: maskedLine(text),
    action: decision.action ?? "proceed",
    outcome,
    rules: decision.matches.map(({ rule }) => rule),
  });
}

/** This project's calls that matched a rule, oldest first. Other calls leave no record. */
export const readDecisions = (project: Project, options?: { last?: number }): Promise<LoggedDecision[]> =>
  logOf(project).read(options);

const logOf = (project: Project) => projectScope(project).log("decisions", { schema: isDecision, maxRecords: 2000 });

function isDecision(value: unknown): value is LoggedDecision {
  const { at, session, tool, call, action, outcome, rules } = Object(value);
  const texts = [session, tool, call, action, outcome, ...(Array.isArray(rules) ? rules : [undefined])];
  return Number.isFinite(at) && texts.every((text) => typeof text === "string");
}
