import type { Policy } from "@reflexkit/rule-engine";
import { draftPolicy } from "@reflexkit/rule-engine/authoring";
import { readText } from "./read-text.ts";

/** A draft rule is given as JSON, as a file, or as `-` for the standard input. */
export async function readDraft(given: string, policy: Policy): Promise<{ text: string; draft: Policy }> {
  const isJson = /^\s*[{[]/.test(given);
  const text = isJson ? given : await readText(given);
  const draft = draftPolicy(text, policy, isJson || given === "-" ? "draft" : given);
  if (draft.rules.length + draft.problems.length === 0) throw new Error("The draft contains no rule.");
  return { text, draft };
}
