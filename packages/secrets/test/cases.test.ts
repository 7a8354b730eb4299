import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { maskSecrets } from "../src/index.ts";

// In a text, `{secret}` stands for the joined parts. A text without one must stay as it is.
const cases = readFileSync(new URL("fixtures/mask.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(cases)("$kind: $text", ({ text, parts = [] }) => {
  expect(maskSecrets(text.replace("{secret}", parts.join("")))).toBe(text.replace("{secret}", "[masked]"));
});
