import { relative } from "../paths/path.ts";
import type { Conditions } from "../rules/rule.ts";
import type { Match } from "./decide.ts";
import type { Policy } from "./policy.ts";

/** Words that mean the same as a glob, and are unlikely to be a secret. */
const PLAIN = /^[\w./@:+~-]{1,40}$/;
const MAX_WORDS = 8;

/** The setting that excuses just what a built-in rule fired on, and the file in which it would count. */
export function suggestException(match: Match, policy: Policy): { file: string; exception: string } {
  const { userFile, projectFile } = policy.workspace;
  const isPinned = policy.rules.some(({ definition, isPinned }) => isPinned && definition.name === match.rule);
  const [key, value] = Object.entries(conditionFor(match, policy))[0] ?? [];
  const exception = `"except": { "${match.rule}": { ${key ? `"${key}": ${JSON.stringify(value)}` : "…"} } }`;
  return { file: isPinned ? userFile : projectFile, exception };
}

function conditionFor({ effect, matched }: Match, { workspace }: Policy): Conditions {
  if (effect?.kind === "tool") return { pattern: effect.tool };
  if (effect?.kind === "run") {
    const words = [effect.program, ...effect.operands];
    return words.length <= MAX_WORDS && words.every((word) => PLAIN.test(word)) ? { command: words.join(" ") } : {};
  }
  if (!effect || effect.kind === "fetch" || /[…*?[{\\]/.test(matched)) return {};
  const from = (name: string, folder: string) => {
    const rest = relative(folder, matched, workspace.caseSensitive);
    return rest && `${name}/${rest}`;
  };
  const inProject = from(".", workspace.root);
  // An exception for a folder that contains the project would excuse all that is in it.
  if (relative(matched, workspace.root, workspace.caseSensitive) !== undefined) return {};
  return { path: inProject ?? from("~", workspace.home) ?? matched };
}
