import { isDeepStrictEqual } from "node:util";
import { type FailureKind, runCodex } from "@reflexkit/codex-client";
import type { Reply, Reviewer } from "@reflexkit/review-gate";
import { maskSecrets } from "@reflexkit/secrets";
import { openProject, type Project } from "../project.ts";
import { debug } from "./debug.ts";

const PAUSES: FailureKind[] = ["not-logged-in", "quota"];
const UNSENT: FailureKind[] = ["not-installed", "too-old", "bad-config"];

export async function askCodex(project: Project, { prompt, purpose, signal }: Parameters<Reviewer>[0]): Promise<Reply> {
  const { env } = project;
  const refusal = await whyNotNow(project);
  if (refusal)
    return { ok: false, kind: "aborted", message: `Nothing was sent: ${refusal}.`, remedy: "", unsent: true };

  const model = env.CODEX_REFLECTOR_MODEL?.trim() || undefined;
  debug(env, `asking ${model ?? "Codex's own model"}: ${purpose}, ${Buffer.byteLength(prompt)} bytes`);
  const result = await runCodex({
    prompt,
    model,
    // The user's own effort may be set for hour-long tasks.
    effort: purpose === "review" ? "medium" : "low",
    env,
    // The gate owns the deadline.
    signal,
    timeoutMs: Number.POSITIVE_INFINITY,
    onEvent: (event) => debug(env, `Codex ${event.type}${"message" in event ? `: ${maskSecrets(event.message)}` : ""}`),
  });
  if (result.ok) return result;
  const { failure } = result;
  debug(env, `the ${purpose} failed (${failure.kind}): ${maskSecrets(failure.message)}`);
  return { ok: false, ...failure, pause: PAUSES.includes(failure.kind), unsent: UNSENT.includes(failure.kind) };
}

/** A background review may have waited a minute, in which the user turned review off or withheld a file. */
async function whyNotNow({ env, files, policy, settings }: Project): Promise<string | undefined> {
  const now = await openProject({ env, files, projectDir: policy.workspace.folder });
  const isSame = isDeepStrictEqual([now.settings.review, now.policy.rules], [settings.review, policy.rules]);
  return now.settings.review.offReason ?? (isSame ? undefined : "the settings changed meanwhile");
}
