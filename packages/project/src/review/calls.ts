import { type Call, decide } from "@reflexkit/rule-engine";
import type { Project } from "../project.ts";
import { sendable } from "./sendable.ts";

/** Gives the files that a call reads or writes, however it spells them, and whether it touches one that may not be sent. */
export function filesOfCalls(project: Project): (call: Call) => Promise<{ paths: string[]; isWithheld: boolean }> {
  const mayBeSent = sendable(project);
  return async (call) => {
    // Only the effects are wanted, and a transcript has thousands of calls.
    const { effects, refusal } = await decide(call, { ...project.policy, rules: [] });
    const paths = effects.flatMap((effect) => (effect.kind === "read" || effect.kind === "write" ? effect.path : []));
    const verdicts = await Promise.all([...paths, ...(call.cwd ? [call.cwd] : [])].map((path) => mayBeSent(path)));
    return { paths, isWithheld: refusal !== undefined || verdicts.includes(false) };
  };
}
