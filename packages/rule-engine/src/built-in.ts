// The build replaces this module with its value, since working out the prefilters takes several milliseconds.
import { packs } from "./packs/index.ts";
import { prefilterOf } from "./rules/prefilter.ts";
import type { Rule } from "./rules/rule.ts";

/** The packs in the form that calls are matched against. */
export const BUILT_IN: readonly { name: string; defaults: readonly string[]; rules: readonly Rule[] }[] = packs.map(
  ({ name, onByDefault, optIn = [], rules }) => ({
    name,
    defaults: onByDefault ? rules.map((rule) => rule.name).filter((rule) => !optIn.includes(rule)) : [],
    rules: rules.map((definition) => ({
      definition,
      source: { scope: "built-in" },
      folder: "",
      ...prefilterOf(definition),
    })),
  }),
);
