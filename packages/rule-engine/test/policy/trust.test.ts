import { expect, it } from "vitest";
import { decide } from "../../src/index.ts";
import { bash, fired, PROJECT_FILE, policyWith, rule, USER_FILE } from "../support.ts";

const RESET = "git reset --hard";
const DESTROY = "terraform destroy";

it.each([
  [RESET, {}, {}, true],
  [RESET, {}, { disable: ["git"] }, false],
  [RESET, {}, { disable: "Git/Hard-Reset" }, false],
  [RESET, {}, { disable: ["git/force-push"] }, true],
  [RESET, {}, { disable: ["git"], enable: ["git/hard-reset"] }, true],
  [RESET, { disable: ["git"] }, {}, false],
  [RESET, { disable: ["git"] }, { enable: ["git"] }, true],
  [RESET, { enable: ["git"] }, { disable: ["git", "git/hard-reset"] }, true],
  [DESTROY, {}, {}, false],
  [DESTROY, {}, { enable: ["infra"] }, true],
  [DESTROY, { enable: ["infra"] }, { disable: ["infra/terraform"] }, true],
  [DESTROY, { enable: ["infra"], disable: ["infra/terraform"] }, {}, false],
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
