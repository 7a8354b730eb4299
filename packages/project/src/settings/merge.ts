import type { Surroundings } from "@reflexkit/guard";
import type { Policy } from "@reflexkit/rule-engine";
import { reviewSettings } from "./review.ts";
import type { Sections } from "./schema.ts";

/** Combines the user's and the project's files into the settings in force. */
export function mergeSettings(policy: Policy<Sections>, env: Surroundings["env"]) {
  const reflect = (key: "word" | "skill") =>
    policy.sources.findLast(({ sections }) => sections.reflect?.[key])?.sections.reflect?.[key];
  return {
    review: reviewSettings(policy, env),
    reflect: { word: reflect("word") ?? "reflect", skill: reflect("skill")?.replace(/^\//, "") ?? "reflex:reflect" },
  };
}
