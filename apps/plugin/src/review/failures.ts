import { shortPath, tellOnce } from "@reflexkit/guard";
import { tellUser } from "@reflexkit/hook-sdk";
import type { Failure } from "@reflexkit/review-gate";
import type { Review } from "./session.ts";

/** A pause follows from a login or quota failure, and is no second piece of news. */
const SAME_NEWS: Record<string, string> = { "not-logged-in": "paused", quota: "paused" };

const OPT_OUT = 'To do without review, set "review": { "enabled": false } in';

const failuresOf = ({ state }: Review) => state.table<Failure>("review-failures");

/** Keeps a failure for `tellFailures`, since most hooks that call Codex cannot speak to the user. */
export async function keepFailure(review: Review, failure: Failure | undefined): Promise<void> {
  if (!failure || failure.kind === "aborted") return;
  const topic = SAME_NEWS[failure.kind] ?? failure.kind;
  await failuresOf(review).update((kept) => void kept.set(topic, kept.get(topic) ?? failure));
}

/** Each kind of failure that the user has not heard of in this session, with its cause and remedy. */
export async function tellFailures(review: Review) {
  const { project, sessionId } = review;
  const { workspace } = project.policy;
  const lines = [...(await failuresOf(review).read())].map(([topic, { message, remedy }]) => {
    const optOut = topic === "not-installed" ? ` ${OPT_OUT} ${shortPath(workspace.userFile, workspace)}.` : "";
    const line = `reflex: Review had a problem: ${message.replace(/\.?$/, ".")} ${remedy}${optOut}`;
    return tellOnce(project, sessionId, `review ${topic}`, line);
  });
  return (await Promise.all(lines)).flatMap((line) => (line ? tellUser(line) : []));
}
