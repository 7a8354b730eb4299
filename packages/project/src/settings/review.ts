import { type Surroundings, shortPath } from "@reflexkit/guard";
import type { GateSettings } from "@reflexkit/review-gate";
import type { Policy } from "@reflexkit/rule-engine";
import type { Sections } from "./schema.ts";

export interface ReviewSettings extends Partial<GateSettings> {
  enabled: boolean;
  reviewer?: "codex" | "claude";
  /** Why nothing is sent to the reviewer, when that is so. */
  offReason?: string;
}

type Environment = Surroundings["env"];

const PROJECT_REVIEW_KEYS = ["enabled", "ignore", "instructions", "diffOnly"];

/** A project's file comes with a clone, so it can turn review off but neither on nor up. */
export function reviewSettings(policy: Policy<Sections>, env: Environment): ReviewSettings {
  const { sources } = policy;
  const reviews = sources.flatMap(({ sections }) => sections.review ?? []);
  const offReason = whyReviewIsOff(policy, env);
  return {
    ...sources.find(({ scope }) => scope === "user")?.sections.review,
    enabled: offReason === undefined,
    offReason,
    diffOnly: reviews.some(({ diffOnly }) => diffOnly),
    ignore: reviews.flatMap(({ ignore }) => ignore ?? []),
    instructions: reviews.flatMap(({ instructions }) => instructions || []).join("\n\n"),
  };
}

function whyReviewIsOff({ sources, problems, workspace }: Policy<Sections>, env: Environment): string | undefined {
  if (saysNo(env.CODEX_REFLECTOR_ENABLED)) return "CODEX_REFLECTOR_ENABLED turns it off";
  if (saysNo(env.CLAUDE_PLUGIN_OPTION_REVIEW)) return "the plugin's review option turns it off";
  const optedOut = sources.find(({ sections }) => sections.review?.enabled === false);
  if (optedOut) return `${shortPath(optedOut.file, workspace)} turns it off`;
  const broken = problems.find(({ mayHideOptOut }) => mayHideOptOut);
  return broken && `${shortPath(broken.file, workspace)} needs repair, and may contain an opt-out`;
}

const saysNo = (value = "") => /^(?:0|false|no|off)$/i.test(value.trim());

export function misplacedLimits({ sources, workspace }: Policy<Sections>): string[] {
  const userFile = shortPath(workspace.userFile, workspace);
  return sources
    .filter(({ scope }) => scope === "project")
    .flatMap(({ file, sections }) =>
      Object.keys(sections.review ?? {})
        .filter((key) => !PROJECT_REVIEW_KEYS.includes(key))
        .map(
          (key) =>
            `${shortPath(file, workspace)}: "review.${key}" has no effect in a project's file. Move it to ${userFile}.`,
        ),
    );
}
