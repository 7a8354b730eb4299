import { appendFileSync, readdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { findClaude, runClaude } from "@reflexkit/hook-sdk/testing";
import { expect, test } from "vitest";
import { SLOW_BACKGROUND } from "../../plugin/test/support/faults.ts";
import { bash, createProject, plugins, reflexkit, write } from "../../plugin/test/support/plugin.ts";
import { AT_STOP, reviewed } from "../../plugin/test/support/review.ts";

const noTouch = { name: "no-touch", on: "bash", command: "touch", action: "reject", message: "Leave it." };
const json = async (...call) => JSON.parse((await reflexkit(call[0], [...call[1], "--json"], call[2])).stdout);
const withSecret = "touch marker; echo postgres://app:s3cretPass@db/app";

test("a terminal and Claude's Bash both find what the hooks recorded, and only the user can dismiss a FAIL", async () => {
  const { sandbox, run, codex } = await reviewed({ settings: [noTouch], limits: { ...AT_STOP, maxRounds: 1 } });
  const { results } = await run([
    bash(withSecret),
    write(sandbox, "a.js", "BUG(a.js)\n"),
    "Done.",
    bash("reflexkit log"),
    bash("reflexkit findings dismiss --all"),
  ]);
  expect(results[2].text).toMatch(/blocked +no-touch +touch marker; echo postgres:\/\/app:\[masked\]@db/);
  expect(results[3]).toMatchObject({ isError: true, text: expect.stringContaining("self/") });

  const { entries, usage } = await json(sandbox, ["log"]);
  expect(entries.map(({ kind, outcome }) => `${kind} ${outcome}`)).toEqual([
    "decision blocked",
    "codex FAIL",
    // Nobody can be asked in this run, and the reviewer reads Claude's answer to the finding once.
    "decision blocked",
    "codex FAIL",
  ]);
  expect(usage).toEqual({ calls: 2, inputTokens: 20, outputTokens: 10 });
  expect((await json(sandbox, ["rules"])).rules.at(-1)).toMatchObject({ name: "no-touch", fired: 1 });
  expect((await reflexkit(sandbox, ["status"])).stdout).toMatch(/no-touch.*Recent decisions.*The lock of a\.js leaks/s);

  const listed = await reflexkit(sandbox, ["findings", "--json"]);
  const [{ id }] = JSON.parse(listed.stdout).findings;
  expect(listed.exitCode).toBe(1);
  expect((await reflexkit(sandbox, ["findings", "dismiss", id, "nope"])).exitCode).toBe(2);
  expect((await reflexkit(sandbox, ["findings", "dismiss", id])).stdout).toBe("Dismissed 1 finding; 0 left.");
  expect(await reflexkit(sandbox, ["findings"])).toMatchObject({ exitCode: 0, stdout: "No open findings." });
  expect(codex.requests).toHaveLength(2);
});

test("review gives 0 for a PASS, 1 for a FAIL and 2 for no verdict, on the working tree or a branch", async () => {
  const { sandbox, codex } = await reviewed();
  const review = (...args) => reflexkit(sandbox, ["review", ...args], { env: { ...codex.env, HOME: sandbox.home } });
  expect((await review()).exitCode).toBe(0);
  expect(codex.requests).toHaveLength(0);

  sandbox.git("switch", "-qc", "0012");
  sandbox.write({ "a.js": "BUG(a.js)\n" });
  sandbox.git("add", "a.js");
  sandbox.git("commit", "-qm", "Add a");
  const failed = {
    exitCode: 1,
    stdout: expect.stringMatching(/a\.js:1 +high\n +The lock of a\.js leaks\n +Fix: Release it/),
  };
  expect(await review("--base", "main")).toMatchObject(failed);
  sandbox.write({ "a.js": "fine\n" });
  expect(await review("--base", "main")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("PASS") });
  expect(await review("--branch", "0012")).toMatchObject(failed);

  sandbox.write({ "b.js": "new\n" });
  codex.script = { status: 401 };
  expect(await review()).toMatchObject({ exitCode: 2, stdout: expect.stringContaining("codex login") });
});

test.each([
  [".reflex/reflex.json", { review: { enabled: false } }],
  [".reflex/reflex.json", { review: { enabld: false } }],
  ["../.claude/settings.json", { pluginConfigs: { "reflex@reflexkit": { options: { review: false } } } }],
])("review and doctor --live send nothing when %s holds %j", async (file, content) => {
  const { sandbox, codex } = await reviewed();
  const env = { ...codex.env, HOME: sandbox.home };
  sandbox.write({ [file]: JSON.stringify(content), "a.js": "new\n" });
  expect(await reflexkit(sandbox, ["review"], { env })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Review is off"),
  });
  await reflexkit(sandbox, ["doctor", "--live"], { env });
  expect(codex.requests).toEqual([]);
});

test("/reflex:review, reflex-init and reflex-add load, and the commands that they name work in Claude's Bash", async () => {
  const { sandbox, run } = await reviewed();
  sandbox.write({ "a.js": "BUG(a.js)\n" });
  const skill = (name, args) => ({ tool: "Skill", input: { skill: `reflex:${name}`, args } });
  const rule = `'${JSON.stringify(noTouch)}'`;
  const { told, results } = await run(
    [
      bash("reflexkit review"),
      skill("reflex-init"),
      skill("reflex-add", "never touch files"),
      bash(`reflexkit corrections && reflexkit replay --rule ${rule}`),
      bash(`reflexkit rules add ${rule}`),
    ],
    { prompt: "/reflex:review" },
  );
  expect(told[0]).toContain("`reflexkit review` for the uncommitted changes");
  expect(results[0].text).toContain("The lock of a.js leaks");
  expect(told[2]).toContain("Draft at most five rules");
  expect(told[3]).toContain("The user's wish: never touch files");
  expect(results[3].text).toMatch(/^No corrections found.\n0 of \d calls? in 1 transcript would have been stopped/);
  expect(results[4]).toMatchObject({ isError: true, text: expect.stringContaining("self/add-rule") });
});

test("replay reads real transcripts: subagents and forks too, but no neighbour and no damaged line", async () => {
  const sandbox = createProject({ files: { "../app-web/a": "" } });
  const agent = { tool: "Agent", input: { description: "d", prompt: "p", run_in_background: false } };
  const script = { main: [bash(withSecret), bash("ls"), agent], subagent: [bash("touch inner")] };
  const { sessionId } = await runClaude({ sandbox, script });
  await runClaude({ sandbox, resume: sessionId, args: ["--fork-session"] });
  await runClaude({ sandbox, cwd: join(sandbox.home, "app-web"), script: [bash("touch neighbour")] });
  const folder = join(sandbox.home, ".claude/projects");
  const transcript = readdirSync(folder, { recursive: true }).find((name) => name.endsWith(`${sessionId}.jsonl`));
  appendFileSync(join(folder, transcript), '{"type":"assistant","message":{"content":[{"ty\n\0\0\nnull\n');

  expect(await json(sandbox, ["replay"])).toMatchObject({ calls: 4, held: 0, rules: [] });
  expect(await json(sandbox, ["replay", "--rule", JSON.stringify(noTouch)])).toMatchObject({
    held: 2,
    rules: [
      {
        rule: "no-touch",
        matches: 2,
        examples: [{ call: "touch inner" }, { call: withSecret.replace("s3cretPass", "[masked]") }],
      },
    ],
  });
  expect((await reflexkit(sandbox, ["replay", "--rule", "{}"])).exitCode).toBe(2);
});

test("a correction is listed once, whether a fork's transcript is read before or after its parent's", async () => {
  const sandbox = createProject();
  const { sessionId } = await runClaude({ sandbox, script: [bash("ls")] });
  await runClaude({ sandbox, resume: sessionId, prompt: "No, never list files", script: [bash("pwd")] });
  await runClaude({ sandbox, resume: sessionId, args: ["--fork-session"], prompt: "Don't print the folder" });
  const projects = join(sandbox.home, ".claude/projects");
  const folder = join(projects, readdirSync(projects)[0]);

  let name = sessionId;
  for (const firstOrLast of ["0", "z"]) {
    renameSync(join(folder, `${name}.jsonl`), join(folder, `${firstOrLast}.jsonl`));
    name = firstOrLast;
    expect((await json(sandbox, ["corrections"])).corrections).toMatchObject([
      { said: "Don't print the folder", after: "Bash pwd" },
      { said: "No, never list files", after: "Bash ls" },
    ]);
  }
});

test("doctor names the guard's path, makes a call only with --live, and gives each problem a remedy", async () => {
  const { sandbox, codex } = await reviewed();
  const env = {
    ...codex.env,
    HOME: sandbox.home,
    PATH: `${dirname(findClaude())}:${codex.env.PATH}`,
    ANTHROPIC_API_KEY: "made-up",
  };
  const doctor = async (args = [], more = env) =>
    Object.fromEntries(
      (await json(sandbox, ["doctor", ...args], { env: more })).checks.map((check) => [check.name, check]),
    );

  expect((await doctor()).Guard).toMatchObject({ status: "warn", remedy: expect.stringContaining("plugin install") });
  await runClaude({ sandbox, plugins, script: [bash("ls")], mode: "mods-off", env: SLOW_BACKGROUND });
  expect((await doctor()).Guard.detail).toContain("Runs as a command hook");
  await runClaude({ sandbox, plugins, script: [bash("ls")] });
  expect(codex.requests).toEqual([]);

  const healthy = await doctor(["--live"]);
  expect(Object.values(healthy).filter(({ status }) => status !== "ok")).toMatchObject([
    { name: "Guard in Codex", remedy: "Run `reflexkit install codex`." },
  ]);
  expect([healthy.Guard.detail, codex.requests.length]).toEqual([
    expect.stringContaining("Runs inside Claude Code"),
    1,
  ]);

  sandbox.write({ ".reflex/reflex.json": JSON.stringify([{ ...noTouch, action: "x" }]) });
  expect(await doctor([], {})).toMatchObject({
    Settings: { status: "fail", remedy: expect.stringContaining("reflexkit check") },
    Codex: { status: "warn", remedy: expect.stringContaining("@openai/codex") },
  });
  expect((await reflexkit(sandbox, ["doctor"])).exitCode).toBe(1);
});
