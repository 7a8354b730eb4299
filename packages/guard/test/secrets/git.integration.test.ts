import { expect, test } from "vitest";
import { createProject, judge } from "../support.ts";
import { ENV, projectWithEnv } from "./support.ts";

/** The files that the guard asks about, or nothing when it does not ask. */
async function askedAbout(sandbox, command) {
  const { decision, user, faults } = await judge(sandbox, command);
  expect(faults).toEqual([]);
  const [, committed, copied] = /secrets file into git: (.*?)\. To|copy the secrets in (.*?) into/.exec(user) ?? [];
  return decision === "ask" ? (committed ?? copied) : undefined;
}

test.each([
  ["git add -A", "api/.env.production"],
  ["git add . && git commit -m x", "api/.env.production"],
  ["cd api && git add .", "api/.env.production"],
  ["git -C api add -A", "api/.env.production"],
  ["git add 'api/*'", "api/.env.production"],
  ["git add -f .env", ".env"],
  ["git add .env", ".env"],
  ["git add src", undefined],
  ["git add -u", undefined],
  ["git add -A -- . ':!api'", undefined],
  ["git add --dry-run .", undefined],
  ["git add .env.test .env.example", undefined],
  ["git commit -am 'Load .env'", undefined],
  ["cp .env .env.example", ".env"],
  ["cat .env > .env.example", ".env"],
  ["cp .env .env.test", ".env"],
  ["cp .env docs/settings.txt", ".env"],
  ["cp .env .env.bak", undefined],
  ["cp .env build/settings.txt", undefined],
  ["cp .env.example .env.local", undefined],
])("%s asks about %s", async (command, files) => {
  const committed = { ".gitignore": ".env\nbuild\n", ".env.test": "A=1", ".env.example": "A=", "src/a.ts": "" };
  const sandbox = projectWithEnv({ files: committed });
  sandbox.write({ "api/.env.production": ENV, "src/a.ts": "changed", "src/.npmrc": "save-exact=true" });
  expect(await askedAbout(sandbox, command)).toBe(files);
});

test("a commit asks when a secrets file is staged, but not when it removes one or leaves it out", async () => {
  const sandbox = projectWithEnv({ files: { "a.ts": "" } });
  sandbox.git("add", "-f", ".env");
  expect(await askedAbout(sandbox, "git commit -m x")).toBe(".env");
  expect(await askedAbout(sandbox, "git commit -m x a.ts")).toBeUndefined();
  sandbox.git("commit", "-m", "x");
  sandbox.write({ ".env": `${ENV}MORE=1` });
  expect(await askedAbout(sandbox, "git commit -am x")).toBe(".env");
  sandbox.git("rm", "--cached", ".env");
  expect(await askedAbout(sandbox, "git commit -m x")).toBeUndefined();
});

test("a file that is often committed asks only when it has a secret", async () => {
  const sandbox = createProject();
  sandbox.write({ ".npmrc": "//npm.example.test/:_authToken=Zk3Vb8Nw1Hs6Dy4F" });
  expect(await askedAbout(sandbox, "git add .")).toBe(".npmrc");
});

test("a repository's first commit is checked, also before the repository exists", async () => {
  const sandbox = projectWithEnv({ git: false });
  const command = "git init && git add -A && git commit -m x";
  expect(await askedAbout(sandbox, command)).toBeUndefined();
  sandbox.write({ ".gitignore": "" });
  expect(await askedAbout(sandbox, command)).toBe(".env");
  sandbox.git("init");
  sandbox.git("add", "-A");
  expect(await askedAbout(sandbox, "git commit -m x")).toBe(".env");
});
