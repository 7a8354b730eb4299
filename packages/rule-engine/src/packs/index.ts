import type { Pack } from "../rules/rule.ts";
import { database } from "./database.ts";
import { files } from "./files.ts";
import { git } from "./git.ts";
import { infra } from "./infra.ts";
import { publish } from "./publish.ts";
import { remote } from "./remote.ts";
import { secrets } from "./secrets.ts";
import { self } from "./self.ts";
import { system } from "./system.ts";

/** The built-in rules. */
export const packs: readonly Pack[] = [git, files, secrets, self, database, infra, system, remote, publish];
