import { expect, it } from "vitest";
import { fromJSONSchema } from "zod";
import { packs } from "../src/authoring.ts";
import { settingsJsonSchema } from "../src/schema.ts";
import { rule, sections } from "./support.ts";

const schema = settingsJsonSchema(sections());

it.each([
  [
    {
      $schema: "a",
      rules: packs.flatMap((pack) => pack.rules),
      disable: ["git/force-push"],
      review: { enabled: false },
    },
    true,
  ],
  [[rule({ on: ["read", "write"], path: "a" })], true],
  [rule({ command: "a", unless: { flags: "-n" } }), true],
  [[rule({ patern: "a" })], false],
  [[rule({ command: "a", action: "deny" })], false],
  [{ disable: ["gti"] }, false],
  [{ review: { enabled: "no" } }, false],
])("judges settings %# as the loader does", (settings, isValid) => {
  expect(fromJSONSchema(schema).safeParse(settings).success).toBe(isValid);
});

it("describes fields and lets editors accept comments", () => {
  expect(JSON.stringify(schema)).toContain('"description":"Flags of which the command has one."');
  expect(schema).toMatchObject({ allowComments: true, allowTrailingCommas: true });
});
