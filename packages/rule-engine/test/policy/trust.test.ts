import { describe, expect, it } from "vitest";
import { decide, isReadRejected, suggestException } from "../../src/index.ts";
import { APP, bash, fired, PROJECT_FILE, policyWith, rule, USER_FILE } from "../support.ts";

const RESET = "git reset --hard";
const DELETE = "kubectl delete pod web";

it.each([
  [RESET, {}, {}, true],
  [RESET, {}, { disable: ["git"] }, false],
  [RESET, {}, { disable: "Git/Hard-Reset" }, false],
  [RESET, {}, { disable: ["git/force-push"] }, true],
  [RESET, {}, { disable: ["git"], enable: ["git/hard-reset"] }, true],
  [RESET, { disable: ["git"] }, {}, false],
  [RESET, { disable: ["git"] }, { enable: ["git"] }, true],
  [RESET, { enable: ["git"] }, { disable: ["git", "git/hard-reset"] }, true],
  [DELETE, {}, {}, false],
  [DELETE, {}, { enable: ["infra"] }, true],
  [DELETE, { enable: ["infra"] }, { disable: ["infra/any-delete"] }, true],
  [DELETE, { enable: ["infra"], disable: ["infra/any-delete"] }, {}, false],
])("on %s, with the user's %j and the project's %j, fires: %s", async (command, user, project, fires) => {
  expect(await fired(command, await policyWith(project, { user }))).toHaveLength(fires ? 1 : 0);
});

it("lets no project file weaken a user's rule", async () => {
  const project = { disable: ["mine"], wrappers: ["make"], rules: [rule({ command: "make", action: "proceed" })] };
  const policy = await policyWith(project, { user: rule({ command: "make" }) });
  const { action, matches } = await decide(bash("make all"), policy);
  expect(action).toBe("reject");
  expect(matches.map(({ source }) => source.scope)).toEqual(["user", "project"]);
});

it("gives each file's sections with its scope", async () => {
  const policy = await policyWith({ review: { enabled: true } }, { user: { review: { enabled: false } } });
  expect(policy.sources).toEqual([
    { file: USER_FILE, scope: "user", sections: { review: { enabled: false } } },
    { file: PROJECT_FILE, scope: "project", sections: { review: { enabled: true } } },
  ]);
});

it("keeps the built-in rules and the other file when one file does not parse", async () => {
  const policy = await policyWith('{ "disable": ["git"', { user: rule({ command: "git" }) });
  expect(await fired(RESET, policy)).toEqual(["mine", "git/hard-reset"]);
});

describe("except", () => {
  const except = { "secrets/env-file": { path: ".env.development" } };
  const READ = "cat .env.development";

  it.each([
    [{}, { except }, false],
    [{ except }, {}, false],
    [{}, { except: { Secrets: [{ Path: ".env.development" }] } }, false],
    [{ enable: "secrets" }, { except }, true],
    [{ enable: "secrets", except }, {}, false],
  ])("with the user's %j and the project's %j, the rule fires: %s", async (user, project, fires) => {
    const policy = await policyWith(project, { user });
    expect(await fired(READ, policy)).toHaveLength(fires ? 1 : 0);
    expect(await fired(`${READ} .env`, policy)).toEqual(["secrets/env-file"]);
    expect(await isReadRejected(".env.development", policy)).toBe(true);
  });

  it("starts a nested file's paths from its folder", async () => {
    const tree = { [`${APP}/api/.reflex/reflex.json`]: JSON.stringify({ except: { secrets: { path: "./.env" } } }) };
    expect(await fired("cat .env", await policyWith({}, { tree, folder: `${APP}/api` }))).toEqual([]);
  });

  it("names a misspelt rule, and keeps the other exceptions", async () => {
    const policy = await policyWith({ except: { "git/force-psh": { args: "a" }, git: {}, ...except } });
    expect(policy.problems).toMatchObject([{ suggestion: "git/force-push" }, { cause: "There is no condition here." }]);
    expect(await fired(`${READ}; git push -f`, policy)).toEqual(["git/force-push"]);
  });

  it.each([
    ["cat api/.env", "cat .env"],
    ["cat ~/.netrc", "cat .netrc"],
    ["git push -f origin fix", "git push -f origin main"],
  ])("is suggested for %s, in a form that does not excuse %s", async (command, other) => {
    const policy = await policyWith();
    const { file, exception } = suggestException((await decide(bash(command), policy)).matches[0], policy);
    const excepted = await policyWith(`{ ${exception} }`);
    expect([file, await fired(command, excepted)]).toEqual([PROJECT_FILE, []]);
    expect(await fired(other, excepted)).toHaveLength(1);
  });
});

it("sees what a mapped tool does, by the user's mapping and the project's", async () => {
  const policy = await policyWith(
    { tools: { mine: { bash: "other" } } },
    { user: { tools: { mine: { bash: "script" } } } },
  );
  expect(await fired({ tool: "mine", input: { script: "git push -f" } }, policy)).toEqual(["git/force-push"]);
});
