import type { Pack } from "../rules/rule.ts";
import { database } from "./database.ts";
import { files } from "./files.ts";
import { git } from "./git.ts";
import { infra } from "./infra.ts";
import { publish } from "./publish.ts";
import { secrets } from "./secrets.ts";
import { self } from "./self.ts";

/** The built-in rules. */
export const packs: readonly Pack[] = [git, files, secrets, self, infra, database, publish];
