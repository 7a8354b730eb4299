import { readdirSync } from "node:fs";
import { buildInput } from "@reflexkit/hook-sdk/testing";
import { describe, expect, test, vi } from "vitest";
import { createGuard } from "../../src/index.ts";
import { rule } from "../support.ts";
import { createSession } from "./support.ts";

const tested = rule("tested", { on: "stop", requires: { command: "npm test" } });
const node = () => import("../../src/node.ts");

describe("a stop rule", () => {
  test("applies only after a turn in which the agent changed something", async () => {
    const { bash, edit, prompt, stop, write } = createSession([tested]);
    await prompt();
    await bash("npm run build");
    await write({ "src/by-user.ts": "1" });
    expect((await stop()).decision).toBeUndefined();

    await prompt();
    await edit("src/a.ts");
    await prompt("Also, while you are at it, explain.");
    expect((await stop()).model).toContain("(round 1 of 3):\n[tested] Heed tested. `npm test` has not run");
    await bash("npm test");
    expect(await stop()).toMatchObject({ decision: undefined, user: "" });
  });

  test("shares the limit on rounds, and then tells the user once", async () => {
    const hooks = createGuard({ node, rounds: async () => ({ limit: 3, spent: 1 }) });
    const { edit, prompt, stop } = createSession([tested], { hooks });
    for (const _turn of [1, 2]) {
      await prompt();
      await edit("src/a.ts");
      expect([(await stop()).decision, (await stop()).decision]).toEqual(["keepGoing", "keepGoing"]);
      expect(await stop()).toMatchObject({ model: "", user: expect.stringMatching(/unmet\.\n\[tested\]/) });
      expect(await stop()).toMatchObject({ model: "", user: "" });
    }
  });

  test("spends one round on a background run, and applies again when that has ended", async () => {
    const { bash, edit, prompt, stop } = createSession([tested]);
    await prompt();
    await edit("src/a.ts");
    await bash("npm test", { response: { backgroundTaskId: "a" } });
    const running = { background_tasks: [{ id: "a", type: "shell", status: "running", description: "" }] };
    expect((await stop(running)).model).toContain("has not been seen to end");
    expect(await stop(running)).toMatchObject({ model: "", user: expect.stringContaining("still running") });
    await prompt("<task-notification><task-id>a</task-id><status>failed</status>");
    expect((await stop()).model).toMatch(/round 2 of 3.*failed when it last ran/s);
  });

  test("blocks once with pause, and only tells the user with proceed", async () => {
    const rules = ["pause", "proceed"].map((action) => rule(action, { on: "stop", action }));
    const { edit, prompt, stop } = createSession(rules);
    await prompt();
    await edit("src/a.ts");
    expect((await stop()).model).toMatch(/\[pause\] Heed pause\.\nIf/);
    expect(await stop()).toMatchObject({
      model: "",
      user: "reflex: At the end of this turn:\n[proceed] Heed proceed.",
    });
  });

  test("sees the changes of the whole session, committed or not, but none from before it", async () => {
    const documented = rule("documented", { on: "stop", when: { changed: "api" }, requires: { changed: "docs" } });
    const { sandbox, edit, prompt, stop, write } = createSession([documented]);
    await write({ "api/old.ts": "1", "docs/old.md": "1" });
    await prompt();
    await edit("src/a.ts");
    expect((await stop()).decision).toBeUndefined();
    await prompt();
    await edit("api/a.ts");
    sandbox.git("add", "-A");
    sandbox.git("commit", "-qm", "Change");
    expect((await stop()).model).toContain("Nothing that matches `docs` has changed");
    await edit("docs/a.md");
    expect((await stop()).decision).toBeUndefined();
  });

  test("that is added in mid-turn still sees that turn's changes", async () => {
    const { edit, prompt, stop, write } = createSession([]);
    await prompt();
    await edit("api/a.ts");
    await write({ ".reflex/reflex.json": JSON.stringify({ ...tested, when: { changed: "api" } }) });
    expect((await stop()).decision).toBe("keepGoing");
  });
});

describe("a prompt rule", () => {
  const on = (action, fields = {}) => rule(action, { on: "prompt", content: action, action, ...fields });

  test("refuses a prompt, or pauses it until it is sent again", async () => {
    const { prompt } = createSession([on("reject"), on("pause")]);
    const decisions = [];
    for (const text of ["reject", "reject", "pause", "pause", "other", "<task-notification>reject"])
      decisions.push((await prompt(text)).decision);
    expect(decisions).toEqual(["deny", "deny", "deny", undefined, undefined, undefined]);
  });

  test("with once adds its context once, and again after compaction", async () => {
    const { prompt, send } = createSession([on("proceed", { once: true })]);
    expect([(await prompt("proceed")).model, (await prompt("proceed")).model]).toEqual(["[proceed] Heed proceed.", ""]);
    await send(buildInput("SessionStart", { source: "resume" }));
    expect((await prompt("proceed")).model).toBe("");
    await send(buildInput("SessionStart", { source: "compact" }));
    expect((await prompt("proceed")).model).not.toBe("");
  });
});

test("once is spent only when its message is read, by one of parallel calls, and for each agent", async () => {
  const rules = [rule("tip", { command: "ls", once: true, action: "proceed" }), rule("no", { flags: "-R" })];
  const { bash } = createSession(rules);
  await bash("ls -R");
  const results = await Promise.all([bash("ls"), bash("ls"), bash("ls", { agent_id: "helper" })]);
  expect(results.map(({ model }) => model).filter(Boolean)).toHaveLength(2);
});

test("a rule stands down when the latest request asks for the thing", async () => {
  const { bash, prompt } = createSession([rule("push", { command: "git push", unless: { prompt: "push" } })]);
  await prompt("Commit and push.");
  expect((await bash("git push")).decision).toBeUndefined();
  await prompt("Fix the typo.");
  expect((await bash("git push")).decision).toBe("deny");
});

test("a project with no such rule loads no git and keeps no history", async () => {
  const loader = vi.fn(node);
  const { sandbox, bash, prompt, stop } = createSession([rule("no", { command: "make" })], {
    hooks: createGuard({ node: loader }),
  });
  await prompt();
  // A prompt has the uncommitted files noted in the background, which is for undo.
  loader.mockClear();
  await bash("npm test", { writes: { "src/a.ts": "1" } });
  await stop();
  expect(loader).not.toHaveBeenCalled();
  const state = readdirSync(`${sandbox.home}/.local/state`, { recursive: true });
  expect(state.filter((name) => /attempt|snapshot|rules-|fired/.test(name))).toEqual([]);
});

test("git is asked whether a file is tracked", async () => {
  const { edit } = createSession([rule("applied", { on: "write", path: "src", tracked: true })]);
  const decisions = [await edit("src/a.ts"), await edit("src/new/b.ts"), await edit("src/new/b.ts")];
  expect(decisions.map(({ decision }) => decision)).toEqual(["deny", undefined, undefined]);
});

test("the user's edit beside a server from an earlier turn is no change of the agent's", async () => {
  const { bash, prompt, stop, write } = createSession([rule("tested", { on: "stop", requires: { command: "make" } })]);
  const running = { background_tasks: [{ id: "server" }] };
  await prompt();
  await bash("npm run dev", { response: { backgroundTaskId: "server" } });
  await stop(running);
  await prompt();
  await write({ "src/a.ts": "by the user" });
  expect((await stop(running)).model).toBe("");
  await bash("node generate.js", { writes: { "src/b.ts": "b" } });
  expect((await stop(running)).model).toContain("Heed tested.");
});
