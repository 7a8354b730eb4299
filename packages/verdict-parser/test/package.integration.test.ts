import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";

test("the CommonJS build runs with no module and no global beyond the language's own", () => {
  const module = { exports: {} };
  const source = readFileSync(new URL("../dist/index.cjs", import.meta.url), "utf8");
  expect(runInNewContext(`${source}; module.exports.parseVerdict("PASS").verdict`, { module })).toBe("PASS");
});
