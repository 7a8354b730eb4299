import { execSync } from "node:child_process";
import { join } from "node:path";
import { scriptedCodex } from "@reflexkit/codex-client/testing";
import { startClaude } from "@reflexkit/hook-sdk/testing";
import { expect, onTestFinished, test } from "vitest";
import { pathWithoutNode, rule } from "./support/guard.ts";
import { bash, createProject, plugins, write } from "./support/plugin.ts";
import { AT_STOP, reviewed } from "./support/review.ts";

test.each(["personal", "managed"] as const)(
  "the status line follows a review, and /reflex shows rules, decisions and findings with no model turn: %s",
  async (mode) => {
    const sandbox = createProject({ settings: rule("never", { pattern: "touch never.*" }) });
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
