import type { HookContext } from "@reflexkit/hook-sdk";
import { type Decision, decide, type Policy } from "@reflexkit/rule-engine";
import type { OpenProject, Project } from "../project.ts";
import type { Call } from "./call.ts";

export interface Judgement {
  project: Project;
  decision: Decision;
}

/** Decides by the rules in force now. While the settings files are being checked, the last call's rules are tried. */
export function createJudge(openProject: OpenProject) {
  let last: Policy | undefined;
  return async ({ tool_name, tool_input, cwd }: Call, context: HookContext): Promise<Judgement> => {
    const decideBy = (policy: Policy) => decide({ tool: tool_name, input: tool_input, cwd }, policy);
    const assumed = last;
    const [project, early] = await Promise.all([
      openProject(context),
      assumed && decideBy(assumed).catch(() => undefined),
    ]);
    last = project.policy;
    return { project, decision: early && assumed === project.policy ? early : await decideBy(project.policy) };
  };
}
