import { memoryFiles } from "@reflexkit/rule-engine";
import { checkPolicy } from "@reflexkit/rule-engine/authoring";
import { expect, test } from "vitest";
import { codeBlocks } from "../../../test/support/repository.ts";
import { openProject } from "../src/index.ts";

const USER = "/home/dev/.config/reflexkit/reflex.json";
const PROJECT = "/home/dev/app/.reflex/reflex.json";

function open(tree, env = {}) {
  const texts = Object.entries(tree).map(([file, value]) => [
    file,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  const files = memoryFiles({ "/home/dev/app/.git/": "", ...Object.fromEntries(texts) });
  return openProject({ files, projectDir: "/home/dev/app", env: { HOME: "/home/dev", ...env } });
}
const load = async (tree) => (await open(tree)).policy;
const settingsOf = (tree, env) => open(tree, env).then(({ settings, problems }) => ({ ...settings, problems }));

test("with no file, review is on and reflect has its defaults", async () => {
  expect(await settingsOf({})).toEqual({
    review: { enabled: true, diffOnly: false, ignore: [], instructions: "" },
    reflect: { word: "reflect", skill: "reflex:reflect" },
    problems: [],
  });
});

test("ignore and instructions add up, and the numbers are the user's alone", async () => {
  const { review, problems } = await settingsOf({
    [USER]: { review: { ignore: ["a"], instructions: "Be brief.", dailyCalls: 50 } },
    [PROJECT]: { review: { ignore: ["b"], instructions: "Python 3.9.", dailyCalls: 999, maxRounds: 9 } },
  });
  expect(review).toEqual({
    enabled: true,
    diffOnly: false,
    ignore: ["a", "b"],
    instructions: "Be brief.\n\nPython 3.9.",
    dailyCalls: 50,
  });
  expect(problems).toHaveLength(2);
});

const on = { review: { enabled: true } };
const off = { review: { enabled: false } };
const badRule = (watched) => [{ name: "x", on: watched, pattern: "(", action: "reject", message: "No." }];

test.each([
  ["the user's choice, which a project cannot undo", { [USER]: off, [PROJECT]: on }, {}],
  ["the project's choice", { [USER]: on, [PROJECT]: off }, {}],
  ["CODEX_REFLECTOR_ENABLED=0", { [PROJECT]: on }, { CODEX_REFLECTOR_ENABLED: "0" }],
  ["the install option", { [PROJECT]: on }, { CLAUDE_PLUGIN_OPTION_REVIEW: "false" }],
  ["a file that does not parse", { [PROJECT]: '{ "review": ' }, {}],
  ["an invalid review block", { [PROJECT]: { review: { provider: "elsewhere" } } }, {}],
  ["a review block that is just false", { [PROJECT]: { review: false } }, {}],
  ["a misspelt review block", { [USER]: { reveiw: off.review } }, {}],
  ["an invalid read rule", { [PROJECT]: badRule("read") }, {}],
])("review is off by %s", async (_title, tree, env) => {
  expect((await settingsOf(tree, env)).review).toMatchObject({ enabled: false, offReason: expect.any(String) });
});

test("a fault that cannot hide an opt-out leaves review on", async () => {
  const { review, reflect, problems } = await settingsOf({
    [PROJECT]: { rules: badRule("bash"), reflect: { skill: "a b" } },
  });
  expect([review.enabled, reflect.skill, problems.length]).toEqual([true, "reflex:reflect", 2]);
});

test.each(codeBlocks("jsonc"))("the settings at $where load, and their examples hold", async ({ code }) => {
  expect(await checkPolicy(await load({ [USER]: code }))).toEqual([]);
});
