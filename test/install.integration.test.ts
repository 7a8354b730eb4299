import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { scriptedCodex } from "@reflexkit/codex-client/testing";
import { claudeCommand, createSandbox, runClaude } from "@reflexkit/hook-sdk/testing";
import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { gitServer } from "./support/git-server.ts";
import { filesMatching, read, root } from "./support/repository.ts";

const rule = { name: "no-marker", on: "bash", command: "touch", action: "reject", message: "Leave it." };
const bash = (command) => ({ tool: "Bash", input: { command } });

const published = createSandbox();
const server = await gitServer(published.cwd);
const scratch = mkdtempSync(join(tmpdir(), "install-"));

// A marketplace at a local path runs from its source folder, which would hide what a clone lacks.
beforeAll(() => {
  for (const file of filesMatching(".")) cpSync(join(root, file), join(published.cwd, file));
  published.git("add", "-A");
  published.git("commit", "-qm", "Publish");
});

afterAll(() => {
  server.close();
  published.remove();
  rmSync(scratch, { recursive: true });
});

async function installed(installOptions = [], sandboxOptions = {}) {
  const sandbox = createSandbox({ ".reflex/reflex.json": JSON.stringify(rule) }, sandboxOptions);
  const codex = await scriptedCodex();
  onTestFinished(() => codex.close().finally(sandbox.remove));
  expect(await claudeCommand(sandbox, ["plugin", "marketplace", "add", server.url])).toMatchObject({ code: 0 });
  expect(await claudeCommand(sandbox, ["plugin", "install", "reflex@reflexkit", ...installOptions])).toMatchObject({
    code: 0,
  });
  const edit = (name) => ({ tool: "Write", input: { file_path: join(sandbox.cwd, name), content: `${name}\n` } });
  const run = (script, options) =>
    runClaude({ sandbox, script, env: { ...codex.env, HOME: sandbox.home }, ...options });
  return { sandbox, codex, edit, run };
}

test("installed from a git URL, it guards, reviews and reflects, under paths with spaces, quotes and other scripts", async () => {
  const parent = join(scratch, `it's a "home" & $HOME 目录`);
  mkdirSync(parent);
  const { sandbox, codex, edit, run } = await installed([], { parent, name: "my app (ж) [1]" });

  for (const mode of ["personal", "mods-off"]) {
    const showLog = bash("reflexkit log || true");
    const steps = [bash("touch marker"), showLog, edit(`${mode} ü.js`)];
    // Under such a path a background hook puts the command on the PATH, and a scripted model can be ahead of it.
    const script = { main: ({ told }) => (told.includes("not found") ? showLog : steps.shift()) };
    const { results, shown, told } = await run(script, { mode, prompt: "do it and reflect" });
    expect(sandbox.exists("marker")).toBe(false);
    expect(results[0].text).toContain("[no-marker] Leave it.");
    expect(results.at(-2).text).toMatch(/blocked +no-marker +touch marker/);
    expect(codex.requests.at(-1).prompt).toContain(`${mode} ü.js`);
    expect(shown).toContain("PASS");
    expect(told.at(-1)).toContain("/reflex:reflect");
  }
});

test("the install option turns review off, for the hooks and for the command", async () => {
  const { codex, edit, run } = await installed(["--config", "review=false"]);
  const { results } = await run([edit("a.js"), bash("reflexkit review")]);
  expect(results[1].text).toContain("Review is off");
  expect(codex.requests).toEqual([]);
});

test.each([[["."]], [["apps/plugin"]], [["--profile", "directory", "apps/plugin"]]])(
  "claude plugin validate --strict %j passes",
  async (args) => {
    const result = await claudeCommand(published, ["plugin", "validate", "--strict", ...args]);
    expect(result, result.stdout).toMatchObject({ code: 0 });
  },
);

test("plugin.json names the package's version", () => {
  const versionIn = (file) => JSON.parse(read(`apps/plugin/${file}`)).version;
  expect(versionIn(".claude-plugin/plugin.json")).toBe(versionIn("package.json"));
});

test("the demo tells its four scenes, and says that the models are scripted", async () => {
  const { stdout } = await execa(process.execPath, [join(root, "apps/plugin/demo/main.ts")], {
    env: { NO_COLOR: "1" },
  });
  const story = [
    "scripted",
    "[secrets/env-file]",
    "Paused once",
    "] Mark the release",
    "FAIL",
    "PASS",
    "Launching skill",
  ];
  expect(
    story.reduce((at, text) => (at < 0 ? at : stdout.indexOf(text, at)), 0),
    stdout,
  ).toBeGreaterThan(0);
});
