import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isHeld } from "./effects/support.ts";

const folder = new URL("fixtures/cases/", import.meta.url);

describe.each(readdirSync(folder))("the default rules on %s", (name) => {
  const text = readFileSync(new URL(name, folder), "utf8");
  const cases = name.endsWith(".jsonl") ? fromJsonLines(text) : fromSections(text);

  test.each(cases.map((one) => [one.expect, JSON.stringify(one.input), one]))("%s %s", async (verdict, _, call) => {
    expect((await isHeld(call)) ? "stop" : "allow").toBe(verdict);
  });
});

interface Case {
  tool: string;
  input: unknown;
  expect: string;
}

function fromJsonLines(text: string): Case[] {
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

function fromSections(text: string): Case[] {
  return text
    .split(/^## /m)
    .slice(1)
    .flatMap((section) => {
      const [heading = "", ...lines] = section.trim().split("\n");
      return lines.map((line) => {
        const [, tool = "Bash", json] = /^([A-Z][a-z]\w+) (\{.*)/.exec(line) ?? [];
        const input = json ? JSON.parse(json) : { command: line.replaceAll("⏎", "\n") };
        return { tool, input, expect: heading.slice(0, heading.indexOf(":")) };
      });
    });
}
