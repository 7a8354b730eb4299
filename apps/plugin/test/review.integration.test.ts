import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SLOW_BACKGROUND } from "./support/faults.ts";
import { bash, modes, pluginDir, reflexkit, write } from "./support/plugin.ts";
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

  const words = ["+first = 1", "-first = 1\n2 +DOUBT = 2", "third = 3", "+BUG(m.py)"];
  expect(codex.requests.map(({ prompt }) => prompt)).toEqual(
    [...words, "Cache every query.", "Drop the index.", "No such file", "+DOUBT"].map((text) =>
      expect.stringContaining(text),
    ),
  );
  expect(codex.requests[0].prompt).toMatch(/We target Python 3\.9\..*Add a cache/s);
  expect(new Set(codex.requests.map(({ body }) => body.model))).toEqual(new Set(["gpt-5.5"]));
  expect(result.events.map(({ stderr }) => stderr).join()).toContain("reflex review: asking gpt-5.5: advice");
  // Neither the UNCERTAIN nor the FAIL on a file that is gone blocks the turn.
  expect(result.told.join()).not.toContain("round 1");
  expect(result.shown).toContain("reflex: Review: UNCERTAIN (2 files). The reviewer says: opinion-7.");
});

test("A FAIL blocks Stop until its fix passes, a reflection follows, and the PASS waits for the next prompt", async () => {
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

test("After three rounds the user is told what is open; it outlives /clear and blocks only turns that touch it", async () => {
  const { codex, gate, start } = await reviewed({ limits: AT_STOP });
  const claude = await start([
    ...[bash("echo 'BUG(a.ts)' > a.ts"), "Done."],
    ...[1, 2, 3].flatMap((attempt) => [bash(`echo attempt ${attempt} >> a.ts`), "Tried."]),
    ...[bash("echo fine > b.ts"), "Done."],
    "Hello.",
    ...[bash("echo more >> a.ts"), "Done.", bash("mv a.ts ../a.ts"), "Removed."],
  ]);

  const stubborn = await claude.send("Go");
  expect(stubborn.told.join().match(/round \d/g)).toEqual(["round 1", "round 2", "round 3"]);
  const [{ id }] = await gate.findings();
  expect(stubborn.shown).toContain(`The lock of a.ts leaks. To dismiss: reflexkit findings dismiss ${id}`);
  expect(stubborn.told.join()).toMatch(/last round.*report the work that you did.*say that the review failed/s);
  expect(codex.requests).toHaveLength(4);
  expect((await claude.send("Something else")).told).toHaveLength(2);

  const [cleared, fresh] = [await claude.send("/clear"), await claude.send("Hello")];
  expect(times(`[${id}] a.ts:1: The lock of a.ts leaks`, fresh.told)).toBe(1);
  expect(JSON.stringify([cleared.events, fresh.events])).toContain("reflex: 1 review finding still open.");

  expect((await claude.send("Touch it")).told.join().match(/round \d/g)).toEqual(["round 1"]);
  expect(await gate.findings()).toEqual([]);
});

test("Edits do not wait for a background review, and Stop cancels it and judges the whole change", async () => {
  const { sandbox, codex, gate, run } = await reviewed({ limits: { ...EAGER, maxConcurrent: 1 } });
  const judge = codex.script;
  codex.script = (request) => [judge(request), { end: "hang" }][request.index] ?? judge(request);
  const { shown } = await run(async function* () {
    yield* until("opinion-0.", write(sandbox, "wait.ts", "const wait = (ms) => {}; /* TODO */\n"));
    yield write(sandbox, "use.ts", "wait(30);\n");
    await codex.request(1);
    yield "It waits 30 seconds.";
  });
  expect(codex.requests.map(({ prompt }) => prompt.includes("still working"))).toEqual([true, true, false]);
  expect(codex.requests[2].prompt).toMatch(/It waits 30 seconds\..*\+wait\(30\).*\+const wait = \(ms\)/s);
  expect(shown).toContain("reflex: Review: PASS (2 files).");
  await eventually(async () => (await gate.status()).running).toBe(0);
});

test("Claude's answer goes to the reviewer once: a PASS closes the finding, or the user sees both sides and dismisses it", async () => {
  const { sandbox, codex, gate, start } = await reviewed({ limits: AT_STOP });
  const judge = codex.script;
  codex.script = (request) => (request.prompt.includes("answer: The caller") ? "PASS" : judge(request));
  const claude = await start([
    ...[bash("echo 'BUG(a.ts)' > a.ts"), "Done.", "The caller releases it."],
    ...[bash("echo 'BUG(b.ts)' > b.ts"), "Done.", "There is only one thread."],
    ...[bash("echo more >> b.ts"), "Done."],
  ]);
  expect((await claude.send("Go")).shown).toMatch(/round 1 of 3.*reflex: Review: PASS \(1 file\)\./s);
  const insisted = await claude.send("More");
  expect(insisted.shown).toMatch(/1 finding open: b\.ts:1 The lock of b\.ts leaks\..*"There is only one thread\."/);
  expect([insisted.told.length, codex.requests.length]).toEqual([3, 4]);

  const [{ id }] = await gate.findings();
  expect((await reflexkit(sandbox, ["findings"])).stdout).toMatch(/b\.ts:1 +high.*Claude's answer: There is only/s);
  await reflexkit(sandbox, ["findings", "dismiss", id, "--reason", "We never fork."]);
  expect((await claude.send("Again")).shown).toContain("PASS (1 file). Left out: 1 finding that you dismissed.");
  expect(codex.requests[4].prompt).toContain("We never fork.");
  expect((await reflexkit(sandbox, ["findings", "--dismissed"])).stdout).toContain("Your reason: We never fork.");
});

/** Writes a.ts, and returns when its review is over, which is too late for the request under way. */
async function* reviewedLate({ sandbox, codex, gate }, sessionId, content) {
  const [judge, asked] = [codex.script, Promise.withResolvers()];
  codex.script = (request) => asked.promise.then(() => judge(request));
  yield write(sandbox, "a.ts", content);
  asked.resolve();
  await eventually(() => gate.session(sessionId).undelivered()).toHaveLength(1);
}

const SESSION = "11111111-1111-4111-8111-111111111111";
const inSession = { args: ["--session-id", SESSION] };

test.each(modes)("A FAIL that lands during Claude's last message is read once, at Stop: %s", async (mode) => {
  const project = await reviewed({ limits: EAGER });
  const { told, shown } = await project.run(
    async function* () {
      yield* reviewedLate(project, SESSION, "BUG(a.ts)\n");
      yield "Done.";
      yield bash("echo mended > a.ts");
      yield bash("true");
    },
    { ...inSession, mode },
  );
  expect(told[2]).toMatch(/round 1 of 3.*a\.ts:1: The lock of a\.ts leaks.*Fix: Release it/s);
  expect(times("The lock of a.ts leaks", told)).toBe(1);
  expect(shown).toMatch(/round 1 of 3.*Review: PASS/s);
});

test("With mods off too, a background FAIL comes with the next call, and follows a rename", async () => {
  const { sandbox, codex, run } = await reviewed({ limits: EAGER });
  const { told } = await run(
    function* () {
      yield* until("opinion-0.", write(sandbox, "a.ts", "BUG(b.ts)\n"));
      yield bash("mv a.ts b.ts");
      yield "Done.";
      yield bash("echo mended > b.ts");
    },
    { mode: "mods-off" },
  );
  expect(times("opinion-0.", told)).toBe(1);
  expect(codex.requests[1].prompt).toContain("b.ts:1: The lock of b.ts leaks");
  expect(told.join()).toMatch(/round 1 of 3.*b\.ts:1: The lock of b\.ts leaks/s);
});

test.each(modes)(
  "The user's typing is not reviewed, and a background shell's write after the turn is: %s",
  async (mode) => {
    const { sandbox, codex, start, sent } = await reviewed({ limits: AT_STOP, files: { "a.ts": "one\ntwo\nthree\n" } });
    const waiting = "until [ -f ../go ]; do sleep 0.1; done; echo by-background > late.ts";
    const claude = await start(
      async function* () {
        yield bash("ls; cat a.ts");
        sandbox.write({ "half.ts": "BUG(half.ts) by-user\n" });
        yield "It prints three lines.";

        yield { tool: "Read", input: { file_path: join(sandbox.cwd, "a.ts") } };
        yield {
          tool: "Edit",
          input: { file_path: join(sandbox.cwd, "a.ts"), old_string: "one", new_string: "by-tool" },
        };
        sandbox.write({ "a.ts": "by-tool\ntwo\nby-user\n", "mine.ts": "by-user\n" });
        await recorded(sandbox, '"call":"toolu');
        yield "Done.";

        yield { tool: "Bash", input: { command: waiting, run_in_background: true } };
        yield "Started.";
        yield "It has finished.";
      },
      { mode },
    );
    expect((await claude.send("What does it print?")).shown).not.toContain("Review:");
    expect((await claude.send("Edit it")).shown).toContain("reflex: Review: PASS (1 file).");
    await claude.send("Run it");
    sandbox.write({ "../go": "" });
    await codex.request(1);
    await claude.close();
    expect(sent().match(/\+by-\w+/g)).toEqual(["+by-tool", "+by-background"]);
  },
);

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

test("Of two sessions in one checkout, the one that ran a formatter is blocked, and the one that ran `ls` is not", async () => {
  const files = { "a.ts": "one\n", "format.sh": "echo 'BUG(a.ts)' > a.ts\n" };
  const { run } = await reviewed({ limits: { ...AT_STOP, maxRounds: 1 }, files });
  const [changed, finished] = [Promise.withResolvers(), Promise.withResolvers()];
  let formatter: ReturnType<typeof run> | undefined;
  const lister = await run(async function* () {
    yield bash("ls");
    formatter = run(async function* () {
      yield bash("sh format.sh");
      changed.resolve();
      await finished.promise;
    });
    await changed.promise;
    yield bash("ls");
  });
  finished.resolve();
  expect(lister.shown).not.toContain("Review:");
  expect((await formatter)?.told.join()).toContain("a.ts:1: The lock");
});

test("Ten edits in a burst cost a background call and one at Stop, and under 35 kB in all", async () => {
  const { sandbox, codex, gate, run } = await reviewed({ limits: { quietSeconds: 300 } });
  const code = (n) => Array.from({ length: 40 }, (_, line) => `export const value${line} = ${n} * ${line};\n`).join("");
  const settings = join(sandbox.home, ".config/reflexkit/reflex.json");
  const result = await run(async function* () {
    for (let n = 0; n < 9; n++) yield write(sandbox, `file${n}.ts`, code(n));
    // However slow the machine, only the last edit is followed by quiet.
    await recorded(sandbox, '"edits":9');
    sandbox.write({ [settings]: JSON.stringify({ review: EAGER }) });
    yield write(sandbox, "file9.ts", code(9));
    await eventually(() => gate.history()).toHaveLength(1);
  });
  expect(result.shown).toContain("reflex: Review: PASS (10 files).");
  expect(codex.requests).toHaveLength(2);
  expect(codex.requests[0].bytes + codex.requests[1].bytes).toBeLessThan(35_000);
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
  await recorded(sandbox, '"ended":true');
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

test("In a folder of repositories, shell and tool edits are reviewed, and an environment and an export are only named", async () => {
  const files = { "api/a.py": "one\n" };
  const { sandbox, run, sent } = await reviewed({ limits: AT_STOP, git: false, name: "my 'app' é", files });
  sandbox.git("init", "-q", "api");
  const play = [
    bash("echo by-shell >> api/a.py; mkdir -p api/venv/lib; echo by-pip | tee api/venv/pyvenv.cfg api/venv/lib/x.py"),
    bash("seq -f '%.0f,Ada,by-export' 14186 > customers.csv"),
    write(sandbox, "notes.py", "by-tool\n"),
  ];
  expect((await run(play, { env: SLOW_BACKGROUND })).shown).toContain(
    "reflex: Review: PASS (2 files). Not covered: customers.csv (bulk data), api/venv (installed packages).",
  );
  expect(sent().match(/by-\w+/g)).toEqual(expect.not.arrayContaining(["by-pip", "by-export"]));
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
    ).flatMap((entry) =>
      entry.hooks.flatMap((hook) => (hook.command.includes("in-process") ? [] : hook.async ? "background" : "waits")),
    );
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
