import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { checkPolicy, draftPolicy, packs, tryExamples } from "../../src/authoring.ts";
import { fired, policyWith } from "../support.ts";

const everything = await policyWith({ enable: packs.map(({ name }) => name) });
const page = readFileSync(new URL("../../../../docs/packs.md", import.meta.url), "utf8");

const shown = (example) => (example.tool ? `${example.tool} ${JSON.stringify(example.input)}` : example);

describe.each(everything.rules.map((rule) => [rule.definition.name, rule]))("%s", (name, rule) => {
  const { action, message, examples } = rule.definition;

  it("is right on its examples", async () => {
    const results = await tryExamples(rule, everything);
    expect(results.filter(({ passed }) => !passed)).toEqual([]);
    expect(new Set(results.map(({ expected }) => expected))).toEqual(new Set(["match", "skip"]));
  });

  it("is a sound rule in a settings file too", async () => {
    const draft = draftPolicy(JSON.stringify(rule.definition), everything);
    expect([draft.rules.length, await checkPolicy(draft)]).toEqual([1, []]);
  });

  it("suggests commands that every pack allows", async () => {
    const commands = Array.from(message.matchAll(/`([^`]+)`/g), ([, command]) => command);
    expect(commands).not.toEqual([]);
    for (const command of commands) expect(await fired(command, everything)).toEqual([]);
  });

  it("is in the docs with its examples", () => {
    const cell = (list) => list.map((example) => `\`${shown(example).replaceAll("|", "\\|")}\``).join(", ");
    expect(page).toContain(`| \`${name}\` | ${action} | ${cell(examples.match)} | ${cell(examples.skip)} |`);
  });
});

it("has no rule in the docs that does not exist", () => {
  const documented = Array.from(page.matchAll(/^\| `(\w+\/[\w-]+)` \|/gm), ([, name]) => name);
  expect(documented).toEqual(everything.rules.map(({ definition }) => definition.name));
});

it("has every pack but one on by default", async () => {
  const on = (await policyWith()).rules.map(({ definition }) => definition.name.split("/")[0]);
  expect([...new Set(on)]).toEqual(["git", "files", "secrets", "self", "database", "infra", "system", "remote"]);
});
