import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { checkPolicy } from "../../src/authoring.ts";
import { policyWith, rule } from "../support.ts";

// Instructions from the CLAUDE.md and AGENTS.md files of public repositories, reworded. The grades are model-labelled.
const rows = ["instructions.jsonl", "blind-instructions.jsonl"]
  .flatMap((name) =>
    readFileSync(new URL(name, import.meta.url), "utf8")
      .trim()
      .split("\n"),
  )
  .map((line) => JSON.parse(line));

it.each(rows.filter((row) => row.rule))("$repo: $asks", async (row) => {
  expect((await checkPolicy(await policyWith(rule(row.rule)))).map(({ cause }) => cause)).toEqual([]);
});
