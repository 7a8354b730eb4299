import { execSync } from "node:child_process";
import { join } from "node:path";
import { scriptedCodex } from "@reflexkit/codex-client/testing";
import { runClaude, startClaude } from "@reflexkit/hook-sdk/testing";
import { expect, onTestFinished, test } from "vitest";
import { pathWithoutNode, read, rule } from "./support/guard.ts";
import { bash, createProject, plugins, write } from "./support/plugin.ts";
import { AT_STOP, reviewed } from "./support/review.ts";

test.each(["personal", "managed"] as const)(
  "the status line follows a review, and /reflex shows rules, decisions and findings with no model turn: %s",
  async (mode) => {
    const sandbox = createProject({ settings: rule("never", { pattern: "touch never.*" }) });
    // On a slow machine, a background review would be counted beside the stop's.
    sandbox.write({ "../.config/reflexkit/reflex.json": JSON.stringify({ review: AT_STOP }) });
    const finding = { file: "a.js", line: 1, problem: "Divides by zero", fix: "Divide by one" };
    const statusShows = (line) => session.waitFor(({ subtype, text }) => subtype === "ui_status" && text === line);
    const codex = await scriptedCodex({
      async script() {
        await statusShows("1 review running");
        return JSON.stringify({ verdict: "FAIL", summary: "Wrong", findings: [finding] });
      },
    });
    onTestFinished(() => codex.close());
    const script = [bash("touch never-mind"), write(sandbox, "a.js", "export default 1 / 0;\n")];
    const session = await startClaude({ sandbox, mode, plugins, script, env: { ...codex.env, HOME: sandbox.home } });
    await session.send("go");
    await statusShows("1 open FAIL (/reflex)");

    const { requests, answer } = await session.send("/reflex");
    const next = await session.send("go on");
    await session.close();
    expect(requests).toEqual([]);
    for (const text of [".reflex/reflex.json:1", "touch never-mind", finding.problem]) expect(answer).toContain(text);
    expect(next.told.join()).not.toContain("touch never-mind");
  },
);

test.each([
  [
    "a worktree of a bare repository",
    "git clone --bare . ../app.git && git -C ../app.git worktree add ../work",
    "../work",
  ],
  ["a submodule", "git clone . ../lib && git -c protocol.file.allow=always submodule add ../lib lib", "lib"],
  ["a subfolder outside git", "rm -r .git && mkdir sub", "sub"],
])("the status line shows a FAIL in %s", async (_, setUp, folder) => {
  const { sandbox, start } = await reviewed({ limits: { ...AT_STOP, maxRounds: 0 }, settings: [] });
  execSync(setUp, { cwd: sandbox.cwd, env: sandbox.env(), stdio: "pipe" });
  const inside = { ...sandbox, cwd: join(sandbox.cwd, folder) };
  const session = await start([write(inside, "a.ts", "BUG(a.ts)\n")], { sandbox: inside });
  expect((await session.send("go")).shown).toContain("FAIL");
  await session.waitFor(({ subtype, text }) => subtype === "ui_status" && text === "1 open FAIL (/reflex)");
});

test("without Node, /reflex says what it needs", async () => {
  const sandbox = createProject();
  const session = await startClaude({ sandbox, plugins, env: { PATH: pathWithoutNode(sandbox) } });
  const { answer } = await session.send("/reflex");
  await session.close();
  expect(answer).toContain("The guard is on, but this command needs Node 20 or later on the PATH.");
});

// Each is a round trip between threads, and together they are most of what the guard adds to a call.
test("a usual call asks the host only for its folder, the settings files, its target and the secrets", async () => {
  const sandbox = createProject({ files: { "a.txt": "a" } });
  sandbox.write({
    "../spy/.claude-plugin/plugin.json": '{ "name": "spy" }',
    "../spy/hooks/hooks.json": '{ "modules": ["./mod.js"] }',
    "../spy/hooks/mod.js": `let trips = [];
      export function register(on) {
        on("clock.every", () => ({ deny: "The status line would add trips of its own." }));
        on("*", ($, event, next) => {
          if (next.origin.plugin === "reflex-mod") trips.push([next.event, event.path].join(" ").trim());
          return next(event);
        });
        on("tool.call", ($, event, next) => {
          trips = [];
          return next(event).finally(() => $.ui.log("trips " + JSON.stringify(trips)));
        });
      }`,
  });
  const calls = [read("a.txt"), bash("cat a.txt | wc -l")];
  const script = [...calls, ...calls, ...calls];
  const { shown } = await runClaude({ sandbox, plugins: [join(sandbox.home, "spy"), ...plugins], script });
  const trips = [...shown.replaceAll(sandbox.home, "~").matchAll(/^trips (.*)/gm)].map(([, list]) => JSON.parse(list));
  const always = ["session.cwd", "fs.stat ~/.config/reflexkit/reflex.json", "fs.stat ~/app/.reflex/reflex.json"];
  expect(trips.at(-2)).toEqual([...always, "fs.stat ~/app/a.txt"]);
  // Whether a secrets file has appeared. A folder that changed a moment ago is listed as well.
  expect(trips.at(-1).filter((trip) => trip !== "fs.list ~/app")).toEqual([...always, "fs.stat ~/app"]);
});
