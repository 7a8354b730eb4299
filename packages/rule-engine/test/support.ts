import * as z from "zod/mini";
import { createLoader, decide, memoryFiles } from "../src/index.ts";

export const HOME = "/home/dev";
export const APP = "/home/dev/app";
export const PROJECT_FILE = `${APP}/.reflex/reflex.json`;
export const USER_FILE = `${HOME}/.config/reflexkit/reflex.json`;

export const sections = () => ({
  review: z.partial(
    z.object({
      enabled: z.boolean(),
      ignore: z.array(z.string()),
      effort: z.enum(["low", "high"]),
      maxRounds: z.number().check(z.gte(1)),
    }),
  ),
  reflect: z.partial(z.object({ word: z.string() })),
});

const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

/** The policy of a git project with these settings, given as text or as a value. */
export function policyWith(project?, { user = undefined, tree = {}, folder = APP, env = {} } = {}) {
  const files = memoryFiles({
    [`${APP}/.git/HEAD`]: "",
    ...(project !== undefined && { [PROJECT_FILE]: asText(project) }),
    ...(user !== undefined && { [USER_FILE]: asText(user) }),
    ...tree,
  });
  return createLoader({ files, folder, env: { HOME, ...env }, sections })();
}

export const rule = (fields = {}) => ({ name: "mine", on: "bash", action: "reject", message: "No.", ...fields });

export const bash = (command) => ({ tool: "Bash", input: { command } });
export const read = (path) => ({ tool: "Read", input: { file_path: path } });
export const write = (path, content = "") => ({ tool: "Write", input: { file_path: path, content } });

/** The names of the rules that fire on a call or a shell command. */
export async function fired(call, policy) {
  const { matches } = await decide(typeof call === "string" ? bash(call) : call, policy);
  return matches.map((match) => match.rule);
}

export const ownRules = (policy) =>
  policy.rules.filter(({ source }) => source.scope !== "built-in").map(({ definition }) => definition.name);
