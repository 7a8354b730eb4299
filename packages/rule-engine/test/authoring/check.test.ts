import { expect, it } from "vitest";
import { checkPolicy, draftPolicy } from "../../src/authoring.ts";
import { APP, fired, HOME, PROJECT_FILE, policyWith, rule, USER_FILE } from "../support.ts";

const causes = async (...rules) => (await checkPolicy(await policyWith(rules.map(rule)))).map(({ cause }) => cause);

it.each([
  {
    command: "git commit",
    flags: "-n",
    examples: { match: ["cd a && git commit -nm x"], skip: ["git commit -m '-n'"] },
  },
  { on: "read", path: "My notes", examples: { match: [{ read: "My notes" }, "cat 'My notes'"], skip: "notes" } },
  { on: "delete", path: "~/a (b)", examples: { match: { delete: "~/a (b)" }, skip: { write: "~/a (b)" } } },
  { on: "write", content: "(TODO)", message: "\\1", examples: { match: { write: "a", content: "TODO" }, skip: "a" } },
  {
    on: ["fetch", "tool"],
    pattern: "http:.*|Task",
    examples: { match: ["http://a.test", "Task"], skip: "https://a.test" },
  },
])("finds nothing wrong with %j", async (fields) => {
  expect(await causes(fields)).toEqual([]);
});

it("reports failing examples at their rule", async () => {
  const policy = await policyWith([
    rule({ command: "make", examples: { match: ["git reset --hard"], skip: ["make all"] } }),
  ]);
  expect(await checkPolicy(policy)).toMatchObject([
    {
      file: PROJECT_FILE,
      line: 2,
      column: 3,
      rule: "mine",
      cause: 'The rule does not fire on its example "git reset --hard".',
    },
    { cause: 'The rule fires on "make all", which it is to skip.' },
  ]);
});

it.each([
  [{ on: "read", command: "cat" }, 'The rule can never fire on "read", which has no "command".'],
  [{ on: ["bash", "fetch"], any: { host: "a" } }, 'The rule can never fire on "bash", which has no "host".'],
  [
    { on: "write", path: "a", unless: { command: "b" } },
    'An exception can never apply on "write", which has no "command".',
  ],
  [
    { command: "a", flags: "-f", unless: { command: ["a", "b"] } },
    "The rule can never fire, since an exception applies whenever it would.",
  ],
  [{ command: "curl | sh" }, '"curl | sh" under "command" can never match.'],
  [{ flags: "force" }, '"force" under "flags" can never match.'],
  [{ on: "fetch", host: "https://a.test" }, '"https://a.test" under "host" can never match.'],
  [{ on: "read", path: ".*\\.env" }, '".*\\\\.env" under "path" can never match.'],
  [{ pattern: ".*\brm" }, '".*\\brm" under "pattern" can never match.'],
  [{ pattern: "(a)", message: "\\1 \\2" }, "The message uses \\2, but there is no such group."],
])("flags %j", async (fields, cause) => {
  expect(await causes(fields)).toEqual([cause]);
});

it("flags two rules of one name, after the problems found on loading", async () => {
  expect(await causes({ command: "a" }, { command: "b" }, {})).toEqual([
    "There is no condition here.",
    'An earlier rule is also named "mine".',
  ]);
});

it.each([
  [`${APP}/.reflex.json`, PROJECT_FILE],
  [`${APP}/reflex.jsonc`, PROJECT_FILE],
  [`${APP}/.reflex/rules.json`, PROJECT_FILE],
  [`${APP}/.reflex/Reflex.json`, PROJECT_FILE],
  [`${APP}/.claude/reflex.json`, PROJECT_FILE],
  [`${HOME}/.reflex/reflex.json`, USER_FILE],
  [`${HOME}/.config/reflexkit/config.json`, USER_FILE],
])("notices the misnamed %s", async (file, meant) => {
  const tree = { [file]: "{}", [`${APP}/package.json`]: "", [`${APP}/.reflex/reflex.schema.json`]: "" };
  expect(await checkPolicy(await policyWith({}, { tree }))).toMatchObject([
    { file, cause: "This file is not read.", remedy: `Move its content to ${meant}.` },
  ]);
});

it("decides and checks with a draft alone", async () => {
  const policy = await policyWith([rule({ command: "git" }), 7], { tree: { [`${APP}/.reflex.json`]: "" } });
  const draft = draftPolicy(JSON.stringify(rule({ name: "draft", command: "git reset" })), policy);
  expect(await fired("git reset --hard", draft)).toEqual(["draft"]);
  expect(await checkPolicy(draft)).toEqual([]);
  expect(await checkPolicy(draftPolicy("{", policy))).toMatchObject([{ file: "draft", line: 1, column: 2 }]);
});
