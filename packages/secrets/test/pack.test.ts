import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PACK_FILE, packSource } from "../scripts/pack-source.ts";

test("rule-engine's pack is up to date with the table: if not, run this package's generate script", () => {
  expect(readFileSync(PACK_FILE, "utf8")).toBe(packSource());
});
