import type { GateSettings } from "@reflexkit/review-gate";
import { formatProblem, type Policy } from "@reflexkit/rule-engine";
import type { sections } from "./settings-schema.ts";
import { shortPath } from "./text.ts";

export type Sections = typeof sections;

export interface Settings {
  review: Partial<GateSettings> & {
    enabled: boolean;
    /** Why nothing is sent to Codex, when that is so. */
    offReason?: string;
  };
  reflect: { word: string; skill: string };
  /** What is wrong with the settings files, one sentence each, with its place and remedy. */
  problems: string[];
}

type Environment = Readonly<Record<string, string | undefined>>;

const PROJECT_REVIEW_KEYS = ["enabled", "ignore", "instructions"];

/** Combines the files. A project's file comes with a clone, so it can turn review off but neither on nor up. */
export function mergeSettings(policy: Policy<Sections>, env: Environment): Settings {
  const { sources } = policy;
  const reviews = sources.flatMap(({ sections }) => sections.review ?? []);
  const offReason = whyReviewIsOff(policy, env);
  const reflect = (key: "word" | "skill") =>
    sources.findLast(({ sections }) => sections.reflect?.[key])?.sections.reflect?.[key];
  return {
    review: {
      ...sources.find(({ scope }) => scope === "user")?.sections.review,
      enabled: offReason === undefined,
      offReason,
      ignore: reviews.flatMap(({ ignore }) => ignore ?? []),
      instructions: reviews.flatMap(({ instructions }) => instructions || []).join("\n\n"),
    },
    reflect: { word: reflect("word") ?? "reflect", skill: reflect("skill")?.replace(/^\//, "") ?? "reflex:reflect" },
    problems: [
      ...policy.problems.map((problem) =>
        formatProblem({ ...problem, file: shortPath(problem.file, policy.workspace) }),
      ),
      ...misplacedLimits(policy),
    ],
  };
}

function whyReviewIsOff({ sources, problems, workspace }: Policy<Sections>, env: Environment): string | undefined {
  if (saysNo(env.CODEX_REFLECTOR_ENABLED)) return "CODEX_REFLECTOR_ENABLED turns it off";
  if (saysNo(env.CLAUDE_PLUGIN_OPTION_REVIEW)) return "the plugin's review option turns it off";
  const optedOut = sources.find(({ sections }) => sections.review?.enabled === false);
  if (optedOut) return `${shortPath(optedOut.file, workspace)} turns it off`;
  const broken = problems.find(({ mayHideOptOut }) => mayHideOptOut);
  return broken && `${shortPath(broken.file, workspace)} needs repair, and may hold an opt-out`;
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
