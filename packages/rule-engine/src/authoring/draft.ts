import type { Policy } from "../policy/policy.ts";
import { readSettings } from "../settings/read-settings.ts";

/** A policy for the same project in which only the rules in `text` are in force. Its problems are theirs. */
export function draftPolicy(text: string, policy: Policy, file = "draft"): Policy {
  const { rules, problems, wrappers, tools } = readSettings(text, { file, scope: "project", folder: "" });
  return {
    ...policy,
    draft: true,
    sources: [],
    rules,
    problems,
    wrappers: [...policy.wrappers, ...wrappers],
    tools: { ...policy.tools, ...tools },
  };
}
