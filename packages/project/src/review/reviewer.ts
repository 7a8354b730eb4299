import { isDeepStrictEqual } from "node:util";
import { type CodexEvent, type FailureKind, runCodex } from "@reflexkit/codex-client";
import { runClaude } from "@reflexkit/codex-client/claude";
import type { Reply, ReviewerRequest } from "@reflexkit/review-gate";
import { maskSecrets } from "@reflexkit/secrets";
import { openProject, type Project } from "../project.ts";
import { debug } from "./debug.ts";
import { reviewerName, usesClaude } from "./reviewer-choice.ts";

const PAUSES: FailureKind[] = ["not-logged-in", "quota"];
const UNSENT: FailureKind[] = ["not-installed", "too-old", "bad-config"];

/** Puts one request to the reviewer that the user has chosen. */
export async function askReviewer(project: Project, request: ReviewerRequest): Promise<Reply> {
  const { prompt, purpose, signal, schema, tools } = request;
  const { env } = project;
  const refusal = await whyNotNow(project);
  if (refusal)
    return { ok: false, kind: "aborted", message: `Nothing was sent: ${refusal}.`, remedy: "", unsent: true };

  const model = (!usesClaude(project) && env.CODEX_REFLECTOR_MODEL?.trim()) || undefined;
  const name = model ?? `${reviewerName(project)}'s own model`;
  debug(env, `asking ${name}: ${purpose}, ${Buffer.byteLength(prompt)} bytes`);
  const options = {
    ...{ prompt, model, tools, jsonSchema: schema },
    // The user's own effort may be set for hour-long tasks.
    effort: purpose === "review" ? "medium" : "low",
    // An administrator can force a plugin's hooks on any Claude Code. Ours must then not start a review of their own.
    env: { ...env, CODEX_REFLECTOR_ENABLED: "0" },
    // The gate owns the deadline.
    signal,
    timeoutMs: Number.POSITIVE_INFINITY,
  };
  const onEvent = (event: CodexEvent) =>
    debug(env, `Codex ${event.type}${"message" in event ? `: ${maskSecrets(event.message)}` : ""}`);
  const result = await (usesClaude(project) ? runClaude(options) : runCodex({ ...options, onEvent }));
  if (result.ok) return result;
  const { failure } = result;
  debug(env, `the ${purpose} failed (${failure.kind}): ${maskSecrets(failure.message)}`);
  return { ok: false, ...failure, pause: PAUSES.includes(failure.kind), unsent: UNSENT.includes(failure.kind) };
}

/** A background review may have waited a minute, in which the user turned review off or withheld a file. */
async function whyNotNow(project: Project): Promise<string | undefined> {
  if ("base" in project) return undefined;
  const { env, files, policy, settings } = project;
  const now = await openProject({ env, files, projectDir: policy.workspace.folder });
  const isSame = isDeepStrictEqual([now.settings.review, now.policy.rules], [settings.review, policy.rules]);
  return now.settings.review.offReason ?? (isSame ? undefined : "the settings changed meanwhile");
}
