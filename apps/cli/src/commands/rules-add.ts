import { existsSync } from "node:fs";
import { mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { shortPath } from "@reflexkit/guard";
import type { Policy } from "@reflexkit/rule-engine";
import { appendRule, checkPolicy, draftPolicy } from "@reflexkit/rule-engine/authoring";
import { type Command, EXIT } from "../command.ts";
import { readDraft } from "../draft.ts";
import { problemLines, sourceOf } from "../format.ts";
import { styled } from "../output.ts";
import { readText } from "../read-text.ts";
import { replayLines, replayOn } from "./replay.ts";

export const addRule: Command = {
  name: "rules add",
  summary: "Validate a rule, try it on its examples and on past sessions, and add it to the settings file",
  operand: "JSON | FILE | -",
  options: {
    user: { help: "Add it to your own file, for every project" },
    "dry-run": { help: "Check it, and change nothing" },
  },
  examples: [
    `rules add '{"name":"use-pnpm","on":"bash","command":"npm install","action":"reject","message":"Use pnpm."}'`,
    "rules add --user rule.json",
  ],
  exits: "if the rule has a problem",
  async run(project, { operands: [given], flags }) {
    if (!given) throw new Error("Give the rule as JSON, as a file, or as - to read it from the standard input.");
    const { policy } = project;
    const { text, draft } = await readDraft(given, policy);
    const problems = await checkPolicy(draft);
    if (problems.length > 0) {
      const lines = [...problemLines(problems, project), "", "Nothing was added."];
      return { data: { added: [], problems }, lines, code: EXIT.no };
    }

    const file = flags.has("user") ? policy.workspace.userFile : projectFile(policy);
    const shown = shortPath(file, policy.workspace);
    const names = draft.rules.map(({ definition }) => definition.name);
    const taken = policy.rules.find(({ definition }) => names.includes(definition.name));
    if (taken) {
      throw new Error(
        `The name ${taken.definition.name} is taken (${sourceOf(taken.source, project)}). Choose another.`,
      );
    }
    if (policy.problems.some((problem) => problem.file === file && ["file", "changes"].includes(problem.off))) {
      throw new Error(`${shown} needs repair first. \`reflexkit check\` shows where.`);
    }
    const extended = appendRule(existsSync(file) ? await readText(file) : undefined, text);
    const refusal = draftPolicy(extended, policy).problems.find(({ off }) => off === "file");
    if (refusal) throw new Error(`${shown} would no longer load. ${refusal.cause} ${refusal.remedy}`);

    const past = await replayOn(draft, 3);
    if (flags.has("dry-run")) {
      const lines = [...replayLines(past), `${names.join(", ")} can be added to ${shown}.`];
      return { data: { added: [], valid: names, file, replay: past }, lines };
    }
    await replaceFile(file, extended);
    const line = [styled("green", "Added"), ` ${names.join(", ")} to ${shown}. It applies from the next call.`];
    return { data: { added: names, file, replay: past }, lines: [...replayLines(past), line] };
  },
};

/** A worktree that uses the main checkout's file must not get one of its own, which would replace it. */
function projectFile({ sources, workspace: { projectFile, root, main } }: Policy): string {
  const inherited = main + projectFile.slice(root.length);
  return sources.some(({ file }) => file === inherited) ? inherited : projectFile;
}

/** The guard may read the file at any moment, and it may be a link into the user's dotfiles. */
async function replaceFile(file: string, text: string): Promise<void> {
  const target = await realpath(file).catch(() => file);
  const mode = existsSync(target) ? (await stat(target)).mode : undefined;
  const temporary = `${target}.${process.pid}.tmp`;
  await mkdir(dirname(target), { recursive: true });
  try {
    await writeFile(temporary, text, { mode });
    await rename(temporary, target);
  } finally {
    await rm(temporary, { force: true });
  }
}
