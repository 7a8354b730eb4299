import { printable, shortPath } from "@reflexkit/guard";
import { tellUser } from "@reflexkit/hook-sdk";
import type { Project } from "@reflexkit/project";
import { findReviewer, reviewerName, usesClaude } from "@reflexkit/project/reviewer";

/** True the first time that a user is to hear of a topic. A run that nobody watches does not use that time up. */
export async function isNewToUser({ env, store }: Project, topic: string): Promise<boolean> {
  const told = store.user().value(`${topic}-${env.CLAUDE_CODE_SESSION_ATTENDED ?? "1"}`, { initial: false });
  if (await told.get()) return false;
  await told.set(true);
  return true;
}

/** Says what leaves the machine, once for each reviewer and each extent, as soon as the reviewer is there to send it. */
export async function firstStartNotice(project: Project) {
  const { policy, settings } = project;
  const { diffOnly } = settings.review;
  const topic = `review-notice-${reviewerName(project)}-${diffOnly ? "diff" : "project"}`;
  if (!findReviewer(project) || !(await isNewToUser(project, topic))) return undefined;
  const sentences = [
    usesClaude(project)
      ? "A second Claude reviews Claude's work, and spends your Claude quota. Changed code goes to it,"
      : "Codex reviews Claude's work. Changed code goes to your Codex provider,",
    "and so do your requests, failed commands and transcript excerpts, with secrets masked.",
    ...(diffOnly
      ? []
      : [
          "Unchanged code is sent too: the reviewer can read and search the files that git tracks.",
          'To send only the changes, set "review": { "diffOnly": true }.',
        ]),
    `To turn review off, set "review": { "enabled": false } in ${shortPath(policy.workspace.userFile, policy.workspace)}`,
    "for yourself, or in .reflex/reflex.json for a project.",
  ];
  return tellUser(printable(`reflex: ${sentences.join(" ")}`));
}
