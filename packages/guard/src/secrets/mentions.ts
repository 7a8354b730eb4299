import { decide } from "@reflexkit/rule-engine";
import type { Project } from "../project.ts";
import { printable, shortPath } from "../text.ts";
import { absolute } from "./known.ts";

/** `@path` or `@"a path"`, at the start of a word. The host drops a range of lines and any punctuation after it. */
const MENTION = /(?:^|[\s\P{ASCII}])@(?:"([^"\n]+)"|(\S*\w))/gu;

/** Why a file that a prompt mentions may not be attached, if a rule rejects reading it. */
export async function mentionRefusal({ policy }: Project, path: string, cwd: string): Promise<string | undefined> {
  const { matches } = await decide({ tool: "Read", input: { file_path: path }, cwd }, policy);
  const match = matches.find(({ action, effect }) => action === "reject" && effect?.kind === "read");
  return (
    match && printable(`The rule ${match.rule} keeps ${shortPath(path, policy.workspace)} out of the conversation.`)
  );
}

/** The refusals for the files that a prompt mentions. */
export async function mentionRefusals(project: Project, prompt: string, cwd: string): Promise<string[]> {
  const written = Array.from(prompt.matchAll(MENTION), ([, quoted, bare = ""]) => quoted ?? bare);
  const paths = new Set(written.map((path) => absolute(path.replace(/#.*/, ""), cwd, project.policy.workspace.home)));
  const refusals = [...paths].map(async (path) => {
    const found = await project.files.stat(path).catch(() => undefined);
    return found?.kind === "file" ? mentionRefusal(project, path, cwd) : undefined;
  });
  return (await Promise.all(refusals)).filter((refusal) => refusal !== undefined);
}
