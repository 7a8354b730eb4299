import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { checkPolicy } from "../src/authoring.ts";
import { policyWith } from "./support.ts";

const blocks = ["../README.md", "../../../docs/rules.md", "../../../docs/packs.md"].flatMap((page) => {
  const text = readFileSync(new URL(page, import.meta.url), "utf8");
  return Array.from(text.matchAll(/```jsonc\n(.*?)```/gs), ([, block], index) => [page, index + 1, block]);
});

it.each(blocks)(
  "%s: settings example %i passes the check, its own examples included",
  async (_page, _number, block) => {
    expect(await checkPolicy(await policyWith(block))).toEqual([]);
  },
);
