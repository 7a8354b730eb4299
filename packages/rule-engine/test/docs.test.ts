import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { checkPolicy } from "../src/authoring.ts";
import { CONDITION_KEYS } from "../src/rules/conditions.ts";
import { policyWith } from "./support.ts";

const docs = (name) => `../../../docs/${name}.md`;
const read = (page) => readFileSync(new URL(page, import.meta.url), "utf8");

const blocks = ["../README.md", ...["rules", "recipes", "rule-limits", "packs"].map(docs)].flatMap((page) => {
  return Array.from(read(page).matchAll(/```jsonc\n(.*?)```/gs), ([, block], index) => [page, index + 1, block]);
});

it.each(blocks)(
  "%s: settings example %i passes the check, its own examples included",
  async (_page, _number, block) => {
    expect(await checkPolicy(await policyWith(block))).toEqual([]);
  },
);

it("has examples on both sides for each recipe", async () => {
  const recipes = blocks.filter(([page]) => page === docs("recipes"));
  const rules = (await Promise.all(recipes.map(([, , block]) => policyWith(block)))).flatMap(({ rules }) => rules);
  expect(rules.filter(({ definition: { examples } }) => !examples?.match || !examples.skip)).toEqual([]);
});

it("has a row for each condition", () => {
  expect(CONDITION_KEYS.filter((key) => !read(docs("rules")).includes(`\n| \`${key}\` |`))).toEqual([]);
});
