import type { GuardOptions } from "@reflexkit/guard";
import { openProject } from "./project.ts";

/** The guard as every program that has Node sets it up. */
export const guardOptions: GuardOptions = { open: openProject, node: () => import("@reflexkit/guard/node") };
