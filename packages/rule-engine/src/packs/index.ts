import type { Pack, Rule, RuleDefinition } from "../rules/rule.ts";
import { database } from "./database.ts";
import { files } from "./files.ts";
import { git } from "./git.ts";
import { infra } from "./infra.ts";
import { PREFILTERS } from "./prefilters.ts";
import { publish } from "./publish.ts";
import { secrets } from "./secrets.ts";
import { self } from "./self.ts";

/** The built-in rules. */
export const packs: readonly Pack[] = [git, files, secrets, self, infra, database, publish];

/** What `enable` and `disable` can name. */
export const BUILT_IN_NAMES = packs.flatMap((pack) => [pack.name, ...pack.rules.map((rule) => rule.name)]);

export function builtInRules(isOn: (pack: Pack, rule: RuleDefinition) => boolean): Rule[] {
  return ALL.filter(({ pack, rule }) => isOn(pack, rule.definition)).map(({ rule }) => rule);
}

const ALL = packs.flatMap((pack) =>
  pack.rules.map((definition): { pack: Pack; rule: Rule } => ({
    pack,
    rule: {
      definition,
      source: { scope: "built-in" },
      folder: "",
      literals: [""],
      starts: [],
      ...PREFILTERS[definition.name],
    },
  })),
);
