// The first release wrote the samples in fixtures/format-1. Never regenerate them: every later version must pass this.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { buildInput, buildToolInput, runClaude } from "@reflexkit/hook-sdk/testing";
import { openStore } from "@reflexkit/session-store/node";
import { execa } from "execa";
import { expect, test } from "vitest";
import { filesIn } from "./support/faults.ts";
import { stateOf } from "./support/guard.ts";
import { bash, createProject, dataFolder, pluginDir, reflexkit, write } from "./support/plugin.ts";

const sample = (path) => join(import.meta.dirname, "fixtures/format-1", path);

/** The data folder was copied during this session's second turn, which asked to ponder and had a call paused. */
const RECORDED = {
  session: "191ffe17-b9f5-4a9e-aa74-261429434eb0",
  commit: "d2c9dc91a45851127cdb24c382c07484215464fc",
  project: "home-dev-app-253db192643e19d9",
  at: 1798908713000,
};

function withSettings() {
  const sandbox = createProject({ settings: readFileSync(sample("project.jsonc"), "utf8") });
  sandbox.write({ "../.config/reflexkit/reflex.json": readFileSync(sample("user.jsonc")) });
  return sandbox;
}

/** Moves the recorded folder to a sandbox and to the present. */
async function withData() {
  const sandbox = withSettings();
  sandbox.write({ "lock.ts": "BUG(lock.ts)\n" });
  const scratch = join(sandbox.root, "scratch");
  await openStore({ root: scratch }).project(sandbox.cwd).claim("name");
  const [project] = readdirSync(join(scratch, "projects"));
  const [commit, age] = [sandbox.git("rev-parse", "HEAD").trim(), Date.now() - RECORDED.at];
  for (const file of filesIn(sample("data"))) {
    const text = readFileSync(file, "utf8")
      .replace(/\b17989087\d{5}\b/g, (time) => String(Number(time) + age))
      .replaceAll("/home/dev", sandbox.home)
      .replaceAll(RECORDED.commit, commit);
    sandbox.write({
      [join(dataFolder(sandbox), relative(sample("data"), file).replace(RECORDED.project, project))]: text,
    });
  }
  return sandbox;
}

const json = async (sandbox, ...args) => JSON.parse((await reflexkit(sandbox, [...args, "--json"])).stdout);

test("settings of format 1 load with no problem, and mean what they meant", async () => {
  const sandbox = withSettings();
  expect(await reflexkit(sandbox, ["check"])).toMatchObject({ exitCode: 0, stderr: "" });
  const { policy, settings } = (await stateOf(sandbox)).project;
  const names = policy.rules.map(({ definition }) => definition.name);
  expect(names.filter((name) => !name.includes("/"))).toHaveLength(8);
  expect(names.join()).toContain("infra/");
  expect(names).not.toContain("git/force-delete-branch");
  expect(settings).toMatchObject({
    reflect: { word: "ponder", skill: "reflexion:reflect" },
    review: {
      ...JSON.parse(readFileSync(sample("user.jsonc"), "utf8").replace(/^\/\/.*/, "")).review,
      enabled: true,
      ignore: ["docs/**"],
      instructions: "We target Python 3.9.",
    },
  });

  const script = [bash("with-env touch -c marker"), write(sandbox, "src/gen/user.ts", "")];
  const { results } = await runClaude({ sandbox, plugins: [pluginDir], script });
  expect(results.map(({ text }) => /\[.*/.exec(text)?.[0])).toEqual([
    "[no-marker] Leave the marker.",
    "[generated] Change schema/user.proto, not user.ts.",
  ]);
});

test("the command shows the decisions, findings and budget of a data folder of format 1", async () => {
  const sandbox = await withData();
  expect(await json(sandbox, "log")).toMatchObject({
    entries: [
      { outcome: "blocked", rules: ["no-marker"], call: "touch -c marker" },
      { outcome: "FAIL", files: ["lock.ts"] },
      { outcome: "paused", rules: ["think-first"], call: "echo deploy" },
    ],
    usage: { calls: 1, inputTokens: 10, outputTokens: 5 },
  });
  expect((await json(sandbox, "findings")).findings).toMatchObject([
    {
      id: "fb14218",
      file: "lock.ts",
      line: 1,
      problem: "The lock of lock.ts leaks",
      fix: "Release it",
      status: "open",
    },
  ]);
  expect((await json(sandbox, "status")).review).toMatchObject({ callsToday: 1, dailyCalls: 50 });
  expect((await reflexkit(sandbox, ["findings", "dismiss", "fb14218"])).stdout).toBe("Dismissed 1 finding; 0 left.");
});

test("the hooks carry on a session that a data folder of format 1 holds", async () => {
  const sandbox = await withData();
  const env = sandbox.env({
    CLAUDE_PLUGIN_ROOT: pluginDir,
    CLAUDE_PLUGIN_DATA: dataFolder(sandbox),
    CLAUDE_PROJECT_DIR: sandbox.cwd,
  });
  const { hooks } = JSON.parse(readFileSync(join(pluginDir, "hooks/hooks.json"), "utf8"));
  const fields = { session_id: RECORDED.session, cwd: sandbox.cwd };
  const answer = async (input) => {
    const { command } = hooks[input.hook_event_name].findLast((entry) => !entry.hooks[0].async).hooks[0];
    return (await execa("sh", ["-c", command], { input: JSON.stringify(input), env, extendEnv: false })).stdout;
  };

  const deploy = buildToolInput("PreToolUse", "Bash", { command: "echo deploy" }, fields);
  expect(await answer(deploy)).toBe("");
  expect(await answer(deploy)).toContain("Paused once");
  expect(await answer(buildInput("Stop", fields))).toMatch(/Run \/reflexion:reflect.*paused by think-first/);
  const later = await answer(buildInput("UserPromptSubmit", { ...fields, session_id: "later" }));
  expect(later).toContain("The lock of lock.ts leaks");
  expect(JSON.parse(later).systemMessage).toBe("reflex: 1 review finding still open. `reflexkit findings` lists them.");
});
