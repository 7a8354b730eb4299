import type { Action, Ruling } from "@reflexkit/rule-engine";
import type { Outcome } from "./call.ts";
import type { Project } from "./project.ts";
import type { Run } from "./run.ts";
import { refreshSecrets } from "./secrets/known.ts";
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

/** `text` is by default what the strictest rule fired on. */
export async function logDecision(
  run: Run,
  { text, ...about }: Pick<LoggedDecision, "agent" | "tool"> & { text?: unknown },
  { action, matches }: Ruling,
  outcome: Outcome,
  where: Parameters<typeof refreshSecrets>[1] = { cwd: run.project.policy.workspace.folder },
): Promise<void> {
  // Most calls match no rule, and need not build the masker's patterns.
  const { maskedLine } = await import("./masked-line.ts");
  const call = maskedLine(
    typeof text === "string" ? text : (matches[0]?.matched ?? ""),
    await refreshSecrets(run, where),
  );
  return logOf(run.project).append({
    at: Date.now(),
    session: run.sessionId,
    ...about,
    call,
    action: action ?? "proceed",
    outcome,
    rules: matches.map(({ rule }) => rule),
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
