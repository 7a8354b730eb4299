import { printable, shortPath, tellOnce } from "@reflexkit/guard";
import { tellUser } from "@reflexkit/hook-sdk";
import type { Project } from "@reflexkit/project";
import type { Failure } from "@reflexkit/review-gate";
import { isNewToUser } from "./first-start.ts";
import type { Review } from "./session.ts";

/** A pause follows from a login or quota failure, and is no second piece of news. */
const SAME_NEWS: Record<string, string> = { "not-logged-in": "paused", quota: "paused" };

const failuresOf = ({ state }: Review) => state.table<Failure>("review-failures");

/** Keeps a failure for `tellFailures`, since most hooks that call the reviewer cannot speak to the user. */
export async function keepFailure(review: Review, failure: Failure | undefined): Promise<void> {
  if (!failure || failure.kind === "aborted") return;
  const topic = SAME_NEWS[failure.kind] ?? failure.kind;
  await failuresOf(review).update((kept) => void kept.set(topic, kept.get(topic) ?? failure));
}

/** Each kind of failure that the user has not heard of in this session, with its cause and remedy. */
export async function tellFailures(review: Review) {
  const { project, sessionId } = review;
  const lines = [...(await failuresOf(review).read())].map(([topic, { message, remedy }]) => {
    if (topic === "not-installed" && !project.settings.review.reviewer) return offerReviewers(project);
    const line = `reflex: Review had a problem: ${message.replace(/\.?$/, ".")} ${remedy}`;
    return tellOnce(project, sessionId, `review ${topic}`, line);
  });
  return (await Promise.all(lines)).flatMap((line) => (line ? tellUser(line) : []));
}

/** Having no reviewer is no fault for someone who never chose one, so they hear of it only once. */
async function offerReviewers(project: Project): Promise<string | undefined> {
  if (!(await isNewToUser(project, "review-choices"))) return undefined;
  const { workspace } = project.policy;
  return printable(
    "reflex: Claude's work is not reviewed, because Codex is not installed. You have two choices. " +
      "Install it with `npm install -g @openai/codex`, then run `codex login`. " +
      `Or have a second Claude review, which spends your Claude quota: set "review": { "reviewer": "claude" } in ` +
      `${shortPath(workspace.userFile, workspace)}. To do without review, set "review": { "enabled": false } there.`,
  );
}
