import { expect, test } from "vitest";
import { rule } from "../support.ts";
import { createSession } from "./support.ts";

test.each([{ git: true }, { git: false }])("`removed` sees the files in a deleted folder: %j", async (options) => {
  const keepTests = rule("keep-tests", { on: "write", path: "*.test.ts", removed: "\\bit\\(" });
  const files = {
    ".gitignore": "node_modules",
    "api/deep/a.test.ts": "it('a')",
    "api/deep/a.log": "",
    "web/b.test.ts": "",
    "web/notes.md": "it('b')",
    "web/node_modules/c.test.ts": "it('c')",
  };
  const { bash } = createSession([keepTests], { files, ...options });
  const fires = async (command) => (await bash(command)).model.includes("keep-tests");
  for (const command of ["rm -r api", "cd api && rm -rf *", "git rm -r api", "find api -name 'a.t*' -delete"])
    expect([command, await fires(command)]).toEqual([command, true]);
  for (const command of ["rm -r web", "mv api lib", "git clean -fd api", "find api -name '*.log' -delete"])
    expect([command, await fires(command)]).toEqual([command, false]);
});

test("`changed` judges the text that the session has left, whatever wrote it", async () => {
  const changed = { path: "*.ts", content: "console\\.log" };
  const files = { "src/old.ts": "console.log(1)\n" };
  const { bash, prompt, write } = createSession([rule("tidy", { command: "git commit", when: { changed } })], {
    files,
  });
  const commit = async () => (await bash("git commit -m x")).decision;
  await prompt();
  await write({ "src/old.ts": "console.log(1)\nmore\n" });
  expect(await commit()).toBeUndefined();
  await bash("node generate.js", { writes: { "src/a.ts": "console.log(2)" } });
  expect(await commit()).toBe("deny");
  await write({ "src/a.ts": "log(2)" });
  expect(await commit()).toBeUndefined();
});

test("`present` looks at the disk", async () => {
  const { bash, write } = createSession([rule("install", { command: "yarn", unless: { present: "node_modules" } })]);
  expect((await bash("cd src && yarn test")).decision).toBe("deny");
  await write({ "node_modules/a": "" });
  expect((await bash("cd src && yarn test")).decision).toBeUndefined();
});
