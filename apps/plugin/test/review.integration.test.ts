import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SLOW_BACKGROUND } from "./support/faults.ts";
import { bash, pluginDir, write } from "./support/plugin.ts";
import {
  AT_STOP,
  EAGER,
  eventually,
  mcpServers,
  recorded,
  reviewed,
  secondPromptQueued,
  think,
  times,
  until,
} from "./support/review.ts";

const NOTEBOOK = JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 });

test("Under `claude -p`, each kind of edit, thought and failed command gets Codex's opinion exactly once", async () => {
  const settings = { review: { instructions: "We target Python 3.9." } };
  const { sandbox, codex, run } = await reviewed({ limits: EAGER, settings, files: { "n.ipynb": NOTEBOOK } });
  const at = (name) => join(sandbox.cwd, name);
  const heard = [];
  const result = await run(
    function* () {
      heard.push(yield* until("opinion-0.", write(sandbox, "a.py", "around = 0\nfirst = 1\n")));
      const edit = { file_path: at("a.py"), old_string: "first = 1", new_string: "DOUBT = 2" };
      heard.push(yield* until("opinion-1.", { tool: "Edit", input: edit }));
      yield { tool: "Read", input: { file_path: at("n.ipynb") } };
      const cell = { notebook_path: at("n.ipynb"), new_source: "third = 3", cell_type: "code", edit_mode: "insert" };
      heard.push(yield* until("opinion-2.", { tool: "NotebookEdit", input: cell }));
      const morph = { tool: "mcp__fixture__edit_file", input: { path: "m.py", code_edit: "BUG(m.py)\n" } };
      heard.push(yield* until("opinion-3.", morph));
      heard.push(yield think("Cache every query."));
      heard.push(yield { tool: "mcp__fixture__actor-critic-thinking", input: { content: "Drop the index." } });
      heard.push(yield* until("opinion-6.", bash("ls missing-folder")));
      yield bash("ls missing-folder");
      yield bash("mv m.py ../m.py");
    },
    { prompt: "Add a cache", mcpServers, env: { CODEX_REFLECTOR_MODEL: "gpt-5.5", CODEX_REFLECTOR_DEBUG: "1" } },
  );

  expect(
    heard.map((told) => told.match(/Review of \w+\.\w+|\b(?:PASS|UNCERTAIN|FAIL)\b|Advice|Diagnosis/g)?.join(": ")),
  ).toEqual([
    "Review of a.py: PASS",
    "Review of a.py: UNCERTAIN",
    "Review of n.ipynb: PASS",
    "Review of m.py: FAIL",
    "Advice",
    "Advice",
    "Diagnosis",
  ]);
  for (const told of heard) expect(told).toContain("opinion, not instructions");
  expect(result.told.join("\n").match(/opinion-\d/g)).toEqual([0, 1, 2, 3, 4, 5, 6].map((n) => `opinion-${n}`));

  const words = ["+first = 1", " around = 0\n-first = 1\n+DOUBT = 2", "third = 3", "+BUG(m.py)"];
  expect(codex.requests.map(({ prompt }) => prompt)).toEqual(
    [...words, "Cache every query.", "Drop the index.", "No such file"].map((text) => expect.stringContaining(text)),
  );
  expect(codex.requests[0].prompt).toMatch(/We target Python 3\.9\..*Add a cache/s);
  expect(new Set(codex.requests.map(({ body }) => body.model))).toEqual(new Set(["gpt-5.5"]));
  expect(result.events.map(({ stderr }) => stderr).join()).toContain("reflex review: asking gpt-5.5: advice");
  // Neither the UNCERTAIN nor the FAIL on a file that is gone holds the turn.
  expect(result.told.join()).not.toContain("round 1");
  expect(result.shown).toContain("reflex: Review: UNCERTAIN (2 files).");
});

test("A FAIL holds Stop until its fix passes, a reflection follows, and the PASS waits for the next prompt", async () => {
  const { sandbox, codex, start } = await reviewed({ limits: AT_STOP, files: { "mine.ts": "old\n" } });
  sandbox.write({ "mine.ts": "the user's own edit\n" });
  const claude = await start([
    bash("echo 'BUG(a.ts)' > a.ts && git add a.ts && git commit -qm Add"),
    "Finished.",
    bash("echo mended > a.ts"),
    "Mended.",
    "Reflected.",
  ]);

  const first = await claude.send("Add a lock, then reflect");
  expect(first.told[2]).toMatch(/FAIL \(round 1 of 3\).*a\.ts:1: The lock of a\.ts leaks.*Fix: Release it/s);
  expect(first.told.map((told) => told.includes("Run /reflex:reflect"))).toEqual([false, false, false, false, true]);
  expect(times("The lock of a.ts leaks", first.told)).toBe(1);
  expect(first.shown.match(/reflex: Review.*/g)).toEqual([
    "reflex: Review: FAIL, 1 finding (round 1 of 3).",
    "reflex: Review: PASS (1 file).",
  ]);
  expect(codex.requests[1].prompt).toMatch(/The lock of a\.ts leaks.*\+mended/s);
  expect(codex.requests[0].raw).not.toContain("own edit");
  expect(codex.requests[0].body.model).toBe("gpt-6.3-astra");

  const [second, third] = [await claude.send("Thanks"), await claude.send("Bye")];
  expect([first, second, third].map(({ told }) => times("opinion-1.", told))).toEqual([0, 1, 0]);
  expect([second.shown, third.shown]).toEqual(["", ""]);
  expect(codex.requests).toHaveLength(2);
  expect(sandbox.git("status", "--porcelain")).toBe(" M a.ts\n M mine.ts\n");
  expect((await claude.close()).events.map(({ stderr }) => stderr ?? "").join("")).toBe("");
});

test("After three rounds the user is told what is open; it outlives /clear and holds only turns that touch it", async () => {
  const { codex, gate, start } = await reviewed({ limits: AT_STOP });
  const claude = await start([
    ...[bash("echo 'BUG(a.ts)' > a.ts"), "Done.", "No.", "No.", "No."],
    ...[bash("echo fine > b.ts"), "Done."],
    "Hello.",
    ...[bash("echo more >> a.ts"), "Done.", bash("mv a.ts ../a.ts"), "Removed."],
  ]);

  const stubborn = await claude.send("Go");
  expect(stubborn.told.join().match(/round \d/g)).toEqual(["round 1", "round 2", "round 3"]);
  const [{ id }] = await gate.findings();
  expect(stubborn.shown).toContain(`The lock of a.ts leaks. To dismiss: reflexkit findings dismiss ${id}`);
  expect(codex.requests).toHaveLength(1);
  expect((await claude.send("Something else")).told).toHaveLength(2);

  const [cleared, fresh] = [await claude.send("/clear"), await claude.send("Hello")];
  expect(times(`[${id}] a.ts:1: The lock of a.ts leaks`, fresh.told)).toBe(1);
  expect(JSON.stringify([cleared.events, fresh.events])).toContain("reflex: 1 review finding still open.");

  expect((await claude.send("Touch it")).told.join().match(/round \d/g)).toEqual(["round 1"]);
  expect(await gate.findings()).toEqual([]);
});

test("Edits do not wait for Codex, Stop does, and a slow PASS of older content erases nothing", async () => {
  const { sandbox, codex, gate, run } = await reviewed({ limits: EAGER });
  const judge = codex.script;
  const [old, current] = [Promise.withResolvers(), Promise.withResolvers()];
  codex.script = async (request) => {
    await [old, current][request.index]?.promise;
    return judge(request);
  };
  const result = await run(async function* () {
    yield write(sandbox, "a.ts", "fine\n");
    await codex.request(0);
    yield write(sandbox, "a.ts", "BUG(a.ts)\n");
    await codex.request(1);
    const stopping = recorded(sandbox, '"stops":1').then(current.resolve);
    yield "Done.";
    await stopping;
    old.resolve();
    await eventually(async () => (await gate.status()).running).toBe(0);
    yield bash("true");
    yield "Still done.";
    yield bash("mv a.ts ../a.ts");
  });
  expect(result.told[3]).toContain("FAIL (round 1 of 3)");
  expect(result.told[5]).toContain("FAIL (round 2 of 3)");
  expect(result.told.join()).not.toContain("PASS");
  expect(codex.requests).toHaveLength(2);
});

/** Writes a.ts, and returns when the host has its review, which is too late for the request under way. */
async function* reviewedLate({ sandbox, codex, gate }, sessionId, content) {
  const [judge, asked] = [codex.script, Promise.withResolvers()];
  codex.script = (request) => asked.promise.then(() => judge(request));
  yield write(sandbox, "a.ts", content);
  asked.resolve();
  await codex.request(0);
  await eventually(async () => (await gate.status()).running).toBe(0);
  await eventually(() => gate.session(sessionId).undelivered()).toEqual([]);
}

const SESSION = "11111111-1111-4111-8111-111111111111";
const inSession = { args: ["--session-id", SESSION] };

test("A result that lands during Claude's last message is neither lost nor repeated", async () => {
  const project = await reviewed({ limits: EAGER });
  const claude = await project.start(async function* () {
    yield* reviewedLate(project, SESSION, "fine\n");
    yield* until("opinion-0.", "Done.");
    yield bash("true");
  }, inSession);
  const first = await claude.send("Go");
  expect(first.shown).toContain("reflex: Review: PASS (1 file).");
  expect(times("opinion-0.", first.told)).toBe(0);
  expect(times("opinion-0.", (await claude.send("Next")).told)).toBe(1);
});

test("A FAIL that lands during the last message of `claude -p` holds it, with the whole finding", async () => {
  const project = await reviewed({ limits: EAGER });
  const { told, shown } = await project.run(async function* () {
    yield* reviewedLate(project, SESSION, "BUG(a.ts)\n");
    yield* until("opinion-0.", "Done.");
    yield bash("echo mended > a.ts");
  }, inSession);
  expect(told[2]).toMatch(/round 1 of 3.*a\.ts:1: The lock of a\.ts leaks.*Fix: Release it/s);
  expect(times("opinion-0.", told)).toBe(1);
  expect(shown).toMatch(/round 1 of 3.*Review: PASS/s);
});

test("A FAIL that Claude has read and left is spelt out at Stop, and follows a rename and an edit elsewhere", async () => {
  const { sandbox, codex, gate, run } = await reviewed({ limits: EAGER });
  const filler = Array.from({ length: 200 }, (_, line) => `line ${line}\n`).join("");
  // The later diff is far from the fault, so only the open finding can tell the reviewer of it.
  const judge = codex.script;
  codex.script = (request) =>
    request.prompt.includes("b.ts:1") ? judge({ ...request, prompt: '"verdict"\n+BUG(b.ts)' }) : judge(request);
  let hold = "";
  const result = await run(async function* () {
    yield* until("opinion-0.", write(sandbox, "a.ts", `BUG(a.ts)\n${filler}`));
    await recorded(sandbox, "async_hook_response.*opinion-0");
    hold = yield "Done.";
    yield bash("mv a.ts b.ts && echo elsewhere >> b.ts");
  });
  expect(hold).toMatch(/round 1 of 3.*a\.ts:1: The lock of a\.ts leaks/s);
  expect(codex.requests[1].prompt).toContain("b.ts:1: The lock of a.ts leaks");
  expect(times("opinion-0.", result.told)).toBe(1);
  expect(await gate.findings()).toMatchObject([{ file: "b.ts", status: "open" }]);
});

test("A queued prompt, and one that follows an interrupt at once, lose no change", async () => {
  const { sandbox, start, sent } = await reviewed({ limits: AT_STOP });
  const interrupted = Promise.withResolvers();
  const claude = await start(async function* () {
    yield bash("echo change-1 > a.ts");
    claude.post("And this");
    await secondPromptQueued(sandbox);
    yield bash("echo change-2 > b.ts");
    yield "Done.";
    yield bash("echo change-3 > c.ts");
    claude.interrupt();
    await interrupted.promise;
    yield "Never heard.";
    yield bash("echo change-4 > d.ts");
  });
  await claude.send("Go");
  await claude.send("More");
  interrupted.resolve();
  await claude.send("No, this");
  await claude.close();
  expect(
    sent()
      .match(/change-\d/g)
      ?.sort(),
  ).toEqual(["change-1", "change-2", "change-3", "change-4"]);
});

test("Of two sessions in one checkout, each is held only for its own change", async () => {
  const { sandbox, run } = await reviewed({ limits: AT_STOP });
  const [changed, finished] = [Promise.withResolvers(), Promise.withResolvers()];
  let other: ReturnType<typeof run> | undefined;
  const ours = await run(async function* () {
    yield bash("echo fine > ours.ts");
    other = run(async function* () {
      yield bash("echo 'BUG(theirs.ts)' > theirs.ts");
      for (const name of ["ours", "theirs"])
        await recorded(sandbox, `"type":"tool_use".*> ${name}.ts.*"type":"assistant"`);
      changed.resolve();
      await finished.promise;
    });
    await changed.promise;
  });
  finished.resolve();
  expect(ours.shown).toContain("reflex: Review: PASS (1 file).");
  expect((await other)?.told.join()).toContain("theirs.ts:1: The lock");
});

test("Ten edits in a burst cost one call and under 35 kB", async () => {
  const { sandbox, codex, run } = await reviewed({ limits: AT_STOP });
  const code = (n) => Array.from({ length: 40 }, (_, line) => `export const value${line} = ${n} * ${line};\n`).join("");
  const result = await run(Array.from({ length: 10 }, (_, n) => write(sandbox, `file${n}.ts`, code(n))));
  expect(result.shown).toContain("reflex: Review: PASS (10 files).");
  expect(result.told).toHaveLength(11);
  expect(codex.requests).toHaveLength(1);
  expect(codex.requests[0].bytes).toBeLessThan(35_000);
});

test("A subagent's work, an interrupted turn's and a new worktree's are reviewed, and the user's edits are not", async () => {
  const { sandbox, codex, start, sent } = await reviewed({ limits: AT_STOP });
  const interrupted = Promise.withResolvers();
  const claude = await start(
    async function* () {
      yield { tool: "Agent", input: { description: "Help", prompt: "Help", run_in_background: false } };
      yield bash("echo by-main > b.ts");
      claude.interrupt();
      await interrupted.promise;
      yield "Never heard.";
      yield { tool: "EnterWorktree", input: { name: "side" } };
      yield bash("echo in-worktree > c.ts");
    },
    { subagent: [bash("echo by-subagent > a.ts")], allow: ["Bash", "Agent", "EnterWorktree"] },
  );
  await claude.send("Go");
  await recorded(sandbox, 'leftover":\\[{');
  interrupted.resolve();
  expect(codex.requests).toEqual([]);
  sandbox.write({ "d.ts": "by-user\n" });

  expect((await claude.send("Go on")).shown).toContain("reflex: Review: PASS (3 files).");
  expect(
    sent()
      .match(/by-\w+|in-worktree/g)
      ?.sort(),
  ).toEqual(["by-main", "by-subagent", "in-worktree"]);
});

test("Outside git, an edit just before Stop is reviewed", async () => {
  const { sandbox, run } = await reviewed({ limits: AT_STOP, git: false, name: "my 'app' é" });
  const play = [write(sandbox, "a.ts", "BUG(a.ts)\n"), "Done.", write(sandbox, "a.ts", "fine\n")];
  const result = await run(play, { env: SLOW_BACKGROUND });
  expect(result.told[2]).toContain("FAIL (round 1 of 3)");
  expect(result.shown).toContain("reflex: Review: PASS (1 file).");
});

test("What is too large to review is named, and is not shown as PASS", async () => {
  const { run } = await reviewed({ limits: AT_STOP });
  const { shown } = await run([bash("seq -f 'const value%.0f = compute();' 50000 > big.ts")]);
  expect(shown).toMatch(/Not covered: big\.ts/);
  expect(shown).not.toContain("PASS");
});

test("No review hook runs for an ordinary call, and none that an edit waits for", () => {
  const { hooks } = JSON.parse(readFileSync(join(pluginDir, "hooks/hooks.json"), "utf8"));
  const lanesOf = (tool) =>
    hooks.PostToolUse.filter(({ matcher = "" }) =>
      /^[\w|]+$/.test(matcher) ? matcher.split("|").includes(tool) : new RegExp(matcher).test(tool),
    ).flatMap((entry) => entry.hooks.map((hook) => (hook.async ? "background" : "waits")));
  expect(hooks.PostToolBatch).toBeUndefined();
  expect(["Read", "Bash", "Grep", "TodoWrite", "mcp__files__read_file"].flatMap(lanesOf)).toEqual([]);
  expect(["Write", "Edit", "NotebookEdit", "mcp__morph-mcp__edit_file"].flatMap(lanesOf)).toEqual(
    Array(4).fill("background"),
  );
  for (const words of ["sequential thinking", "actor critic", "shannon thinking"]) {
    const names = ["-", "_", ""].flatMap((separator) => words.replace(" ", separator));
    expect(names.flatMap((name) => [`mcp__${name}__think`, `mcp__tools__${name}`]).flatMap(lanesOf)).toEqual(
      Array(6).fill("waits"),
    );
  }
});
