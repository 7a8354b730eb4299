import type { GuardOptions } from "@reflexkit/guard";
import { openProject } from "./project.ts";
import { reviewRounds } from "./review/rounds.ts";
import { reviewWarnings } from "./review/warnings.ts";

/** The guard as every program that has Node sets it up. */
export const guardOptions: GuardOptions = {
  open: openProject,
  node: () => import("@reflexkit/guard/node"),
  rounds: reviewRounds,
  messages: reviewWarnings,
};
