import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";

const require = createRequire(import.meta.url);

test("the CommonJS build runs with no module and no global beyond the language's own", () => {
  const module = { exports: {} };
  const source = readFileSync(require.resolve("@reflexkit/verdict-parser"), "utf8");
  expect(runInNewContext(`${source}; module.exports.parseVerdict("PASS").verdict`, { module })).toBe("PASS");
});
