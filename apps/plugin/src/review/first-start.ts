import { findCodex } from "@reflexkit/codex-client/find";
import { printable, shortPath } from "@reflexkit/guard";
import { tellUser } from "@reflexkit/hook-sdk";
import type { Project } from "@reflexkit/project";

/** Says what leaves the machine, once for each user, as soon as Codex is there to send it. */
export async function firstStartNotice({ env, policy, store }: Project) {
  // A run that nobody watches must not use up the notice.
  const told = store.user().value(`review-notice-${env.CLAUDE_CODE_SESSION_ATTENDED ?? "1"}`, { initial: false });
  if (await told.get()) return undefined;
  if (!findCodex({ env })) return undefined;
  await told.set(true);
  return tellUser(
    "reflex: Codex reviews Claude's work. Changed code goes to your Codex provider, and so do your requests, failed " +
      "commands and transcript excerpts, with secrets masked. To turn this off, set " +
      `"review": { "enabled": false } in ${printable(shortPath(policy.workspace.userFile, policy.workspace))} for yourself, ` +
      "or in .reflex/reflex.json for a project.",
  );
}
