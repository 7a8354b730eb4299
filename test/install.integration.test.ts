import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { scriptedCodex } from "@reflexkit/codex-client/testing";
import { claudeCommand, createSandbox, runClaude } from "@reflexkit/hook-sdk/testing";
import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { modDir, pluginDir } from "../apps/plugin/test/support/plugin.ts";
import { gitServer } from "./support/git-server.ts";
import { filesMatching, read, root } from "./support/repository.ts";

const rule = { name: "no-marker", on: "bash", command: "touch", action: "reject", message: "Leave it." };
const bash = (command) => ({ tool: "Bash", input: { command } });

const judgeOf = (events) => (events.some(({ hook_event }) => hook_event === "PreToolUse") ? "node" : "mod");

const published = createSandbox();
const server = await gitServer(published.cwd);
const scratch = mkdtempSync(join(tmpdir(), "install-"));

// A marketplace at a local path runs from its source folder, which would hide what a clone lacks.
beforeAll(() => publish(published));

function publish(repository) {
  for (const file of filesMatching(".claude-plugin", "apps", ".gitignore"))
    cpSync(join(root, file), join(repository.cwd, file));
  if (process.env.REFLEX_PLUGIN_DIR) {
    for (const [name, built] of Object.entries({ plugin: pluginDir, mod: modDir })) {
      cpSync(built, join(repository.cwd, "apps", name), { recursive: true });
    }
  }
  repository.git("add", "-A");
  repository.git("commit", "-qm", "Publish");
}

afterAll(() => {
  server.close();
  published.remove();
  rmSync(scratch, { recursive: true });
});

async function installed(installOptions = [], sandboxOptions = {}, { url } = server) {
  const sandbox = createSandbox({ ".reflex/reflex.json": JSON.stringify(rule) }, sandboxOptions);
  const codex = await scriptedCodex();
  onTestFinished(() => codex.close().finally(sandbox.remove));
  expect(await claudeCommand(sandbox, ["plugin", "marketplace", "add", url])).toMatchObject({ code: 0 });
  expect(await claudeCommand(sandbox, ["plugin", "install", "reflex@reflexkit", ...installOptions])).toMatchObject({
    code: 0,
  });
  const edit = (name) => ({ tool: "Write", input: { file_path: join(sandbox.cwd, name), content: `${name}\n` } });
  const run = (script, options) =>
    runClaude({ sandbox, script, env: { ...codex.env, HOME: sandbox.home }, ...options });
  const plugin = async (...args) => {
    const { code, stdout, stderr } = await claudeCommand(sandbox, ["plugin", ...args]);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  return { sandbox, codex, edit, run, plugin };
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
    const { results, shown, told, events } = await run(script, { mode, prompt: "do it and reflect" });
    expect(sandbox.exists("marker")).toBe(false);
    expect(results[0].text).toContain("[no-marker] Leave it.");
    expect(judgeOf(events)).toBe(mode === "personal" ? "mod" : "node");
    expect(shown).not.toContain("reflex-mod");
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

test("once reflex is uninstalled, the mod that stays behind does nothing", async () => {
  const { sandbox, run, plugin } = await installed();
  await plugin("uninstall", "reflex@reflexkit");
  expect(await plugin("list")).toContain("reflex-mod@reflexkit");
  const { shown, events } = await run([bash("touch marker")]);
  expect([sandbox.exists("marker"), shown]).toEqual([true, ""]);
  expect(events.find(({ subtype }) => subtype === "init").slash_commands).not.toContain("reflex");
});

// A shallow clone lacks the release. The tests of stored formats need no history.
const release = spawnSync("git", ["archive", "afea844", ".claude-plugin", "apps/plugin"], {
  cwd: root,
  maxBuffer: 1e8,
});

test.runIf(release.status === 0)(
  "an update from 0.1.0 keeps rules, findings and log, and says once how to get the mod",
  async () => {
    const repository = createSandbox();
    const ownServer = await gitServer(repository.cwd);
    onTestFinished(repository.remove);
    onTestFinished(() => void ownServer.close());
    spawnSync("tar", ["-x"], { cwd: repository.cwd, input: release.stdout });
    repository.git("add", "-A");
    repository.git("commit", "-qm", "Publish 0.1.0");
    const { sandbox, codex, edit, run, plugin } = await installed([], {}, ownServer);
    sandbox.write({ "../.config/reflexkit/reflex.json": '{ "review": { "maxRounds": 0 } }' });
    const finding = { file: "a.js", line: 1, problem: "Divides by zero", fix: "Divide by one" };
    codex.script = JSON.stringify({ verdict: "FAIL", summary: "Wrong", findings: [finding] });
    await run([bash("touch marker-before"), edit("a.js")]);

    repository.git("rm", "-rq", ".");
    publish(repository);
    // Between releases the version is still the last one's, and the host would find nothing to update.
    for (const path of ["apps/plugin", "apps/mod"].map((folder) => `${folder}/.claude-plugin/plugin.json`)) {
      repository.write({ [path]: repository.read(path).replace('"0.1.0"', '"0.2.0"') });
    }
    repository.git("commit", "--allow-empty", "-qam", "Raise the version");
    await plugin("marketplace", "update", "reflexkit");
    await plugin("update", "reflex@reflexkit");

    const sessions = [await run([bash("touch marker-first")]), await run([bash("touch marker-second")])];
    await plugin("install", "reflex-mod@reflexkit");
    sessions.push(await run(["touch marker-third", "reflexkit log", "reflexkit findings"].map(bash)));
    const step = "claude plugin install reflex-mod@reflexkit";
    expect(sessions.map(({ events, shown }) => [judgeOf(events), shown.includes(step)])).toEqual([
      ["node", true],
      ["node", false],
      ["mod", false],
    ]);
    const [, log, findings] = sessions[2].results;
    expect(log.text.match(/(?<=blocked +no-marker +touch marker-)\w+/g)).toEqual([
      "before",
      "first",
      "second",
      "third",
    ]);
    expect(findings.text).toContain(finding.problem);
  },
);

test.each([[["."]], ...["apps/plugin", "apps/mod"].flatMap((path) => [[[path]], [["--profile", "directory", path]]])])(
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

test("the demo tells its scenes, and says that the models are scripted", async () => {
  const { stdout } = await execa(process.execPath, [join(root, "apps/plugin/demo/main.ts")], {
    env: { NO_COLOR: "1" },
  });
  const story = [
    "scripted",
    "[files/unsaved-work]",
    "restored  notes/plan.md",
    "[secrets/env-file]",
    "[masked:API_KEY]",
    "[tested]",
    "] Mark the release",
    "Paused once",
    "FAIL",
    "PASS",
    "Launching skill",
  ];
  expect(
    story.reduce((at, text) => (at < 0 ? at : stdout.indexOf(text, at)), 0),
    stdout,
  ).toBeGreaterThan(0);
});
