import type { Facts } from "@reflexkit/rule-engine";
import { isSecretsFile } from "@reflexkit/secrets/strict";
import type { Run } from "../run.ts";
import { shortPath } from "../text.ts";

/** The fact behind `exposesSecrets`. Git is asked only about its own commands and about copies of a secrets file. */
export const exposedSecrets =
  ({ node, project }: Pick<Run, "node" | "project">): NonNullable<Facts["exposedSecrets"]> =>
  async (effect, effects) => {
    const isCopy = effect.kind === "write" && effect.from?.some(isSecretsFile);
    if (!isCopy && !(effect.kind === "run" && effect.program === "git" && !effect.remote)) return [];
    // With no Node, only the files that the call names are known. Otherwise every commit would be a question.
    const named = () => (effect.kind === "run" ? effect.operands : (effect.from ?? [])).filter(isSecretsFile);
    const paths = await node()
      .then(({ secretsEnteringGit }) => secretsEnteringGit(effect, effects), named)
      .catch(() => undefined);
    return paths?.map((path) => shortPath(path, project.policy.workspace));
  };
