import { openStore } from "@reflexkit/session-store/node";
import { describe, expect, test } from "vitest";
import { describeFindings } from "../../src/index.ts";
import { readStatus } from "../../src/status.ts";
import { fail, heldReply, numbered, OUTAGE, PASS, project, QUOTA, UNCERTAIN } from "../support/project.ts";

const BAD = numbered(9, { 1: "bad" });

async function failed(options) {
  const p = project({ "a.ts": numbered(9) }, options);
  await p.start();
  await p.edit("a.ts", BAD);
  p.replies.push(fail());
  return { ...p, outcome: await p.stop() };
}

describe("a FAIL", () => {
  test("blocks the stop with file, line, problem and fix, as an opinion", async () => {
    const { outcome } = await failed();
    const [{ id }] = outcome.findings;
    expect(id).toMatch(/^f[0-9a-f]{6}$/);
    expect(outcome.hold).toBe(true);
    expect(outcome.forAgent).toContain("another model's opinion");
    expect(outcome.forAgent).toContain(`> [${id}] a.ts:1: The lock is never released.\n>   Fix: Release it.`);
    expect(outcome.forUser).toBe("Review: FAIL, 1 finding (round 1 of 3).");
  });

  test("is cleared by a pass of newer content, which is shown the finding and the failed lines", async () => {
    const p = await failed();
    await p.edit("a.ts", `${BAD}elsewhere\n`);
    expect(await p.stop()).toMatchObject({ hold: false, findings: [], forUser: "Review: PASS (1 file)." });
    expect(p.prompts[1]).toContain("a.ts:1: The lock is never released.");
    expect(p.prompts[1]).toContain("+bad");
  });

  test("is not cleared by a later turn's pass of another file", async () => {
    const p = await failed();
    await p.session().interrupt();
    await p.start();
    await p.edit("b.ts", "other\n");
    await p.stop();
    expect(await p.findings()).toEqual(["a.ts open"]);
    expect(p.prompts[1]).not.toContain("+bad");
  });

  test("is cleared by a fix in another file, which is judged together with the failed lines", async () => {
    const p = await failed();
    await p.edit("b.ts", "release\n");
    expect(await p.stop()).toMatchObject({ hold: false, findings: [], forUser: "Review: PASS (2 files)." });
    expect(p.prompts[1]).toMatch(/The lock is never released.*\+bad.*\+release/s);
  });

  test("is shown with its failed lines when a later turn changes the file, but not with the user's lines", async () => {
    const p = await failed({ settings: { maxRounds: 0 } });
    p.write("a.ts", numbered(9, { 1: "bad", 5: "user" }));
    await p.start();
    p.write("a.ts", numbered(9, { 1: "bad", 5: "user", 9: "more" }));
    await p.stop();
    expect(p.sent(p.prompts.slice(1))).toEqual({ "a.ts": ["-line 1", "+bad", "-line 9", "+more"] });
  });

  test("on a change of mode is closed when the mode is put back", async () => {
    const p = project();
    await p.start();
    p.sh("chmod +x a.ts");
    p.replies.push(fail());
    expect((await p.stop()).hold).toBe(true);
    p.sh("chmod -x a.ts");
    expect(await p.stop()).toMatchObject({ hold: false, findings: [] });
  });

  test("is cleared by a later turn's change to another file that the reviewer says resolves it", async () => {
    const p = await failed({ settings: { maxRounds: 0 } });
    await p.start();
    await p.edit("b.ts", "release\n");
    p.replies.push(JSON.stringify({ verdict: "PASS", resolved: [p.outcome.findings[0].id] }));
    expect((await p.stop()).hold).toBe(false);
    expect(await p.findings()).toEqual([]);
  });

  test.each([
    ["an outage", OUTAGE],
    ["a usage limit", QUOTA],
    ["an UNCERTAIN", UNCERTAIN],
    ["an empty reply", ""],
    ["a reviewer that throws", () => Promise.reject(new Error("boom"))],
  ])("becomes unverified, and blocks no more, when its fix meets %s", async (_, reply) => {
    const p = await failed();
    await p.edit("a.ts", numbered(9, { 1: "fixed" }));
    p.replies.push(reply);
    const { hold, forUser } = await p.stop();
    expect(hold).toBe(false);
    expect(forUser).toContain("unverified: a.ts:1");
    expect(forUser).not.toContain("PASS");
    expect(await p.findings()).toEqual(["a.ts unverified"]);
  });

  test("still blocks during an outage if the file is unchanged", async () => {
    const p = await failed();
    await p.edit("b.ts", "other\n");
    p.replies.push(OUTAGE);
    expect((await p.stop()).hold).toBe(true);
  });

  test("is closed by a deletion", async () => {
    const p = await failed();
    p.sh("rm a.ts");
    expect(await p.findings()).toEqual([]);
  });

  test("is closed by a revert without a call, and opens again with the same content", async () => {
    const p = await failed();
    p.sh("git checkout a.ts");
    expect((await p.stop()).hold).toBe(false);
    expect(await p.findings()).toEqual([]);
    await p.start();
    await p.edit("a.ts", BAD);
    expect((await p.stop()).hold).toBe(true);
    expect(p.prompts).toHaveLength(1);
  });

  test.each([
    ["a rename", "mv a.ts b.ts", "b.ts"],
    ["a committed rename", "mkdir x; git mv a.ts x/b.ts; git commit -qam move", "x/b.ts"],
  ])("follows %s", async (_, command, file) => {
    const p = await failed();
    p.sh(command);
    p.replies.push(OUTAGE);
    expect(await p.stop()).toMatchObject({ hold: true, findings: [{ id: p.outcome.findings[0].id, file }] });
  });

  test("that was reverted and then written again with a difference is reviewed whole", async () => {
    const p = await failed();
    p.sh("git checkout a.ts");
    await p.stop();
    await p.edit("a.ts", `${BAD}more\n`);
    await p.stop();
    expect(p.prompts[1]).toContain("+bad");
  });

  test("follows a rename with an edit into the next review", async () => {
    const p = await failed();
    p.sh("mv a.ts b.ts; echo more >> b.ts");
    await p.stop();
    expect(p.prompts[1]).toContain("b.ts:1: The lock is never released.");
    expect(await p.findings()).toEqual([]);
  });

  test("does not jump to a similar file that was there before when its own is deleted", async () => {
    const p = project({ "x/index.ts": numbered(9), "y/index.ts": numbered(10) });
    await p.start();
    await p.edit("x/index.ts", BAD);
    p.replies.push(fail("x/index.ts"));
    await p.stop();
    p.sh("rm -r x");
    expect(await p.findings()).toEqual([]);
  });

  test("follows a moved folder, outside git too", async () => {
    const p = project({}, { git: false });
    await p.start();
    await p.edit("src/a.ts", BAD);
    p.replies.push(fail("a.ts"));
    await p.stop();
    p.sh("mv src lib");
    expect(await p.findings()).toEqual(["lib/a.ts open"]);
    await p.edit("lib/a.ts", numbered(9));
    expect(await p.stop()).toMatchObject({ hold: false, findings: [] });
  });

  test("is listed in a new session, from any subfolder, and blocks that session only if it changes the file", async () => {
    const p = await failed();
    await p.start("after clear");
    expect((await p.stop("after clear")).hold).toBe(false);
    p.sh("mkdir sub");
    expect(describeFindings(await p.gate({ project: p.path("sub") }).findings())).toContain("a.ts:1: The lock");
    expect(await readStatus(openStore({ root: p.state }), p.root)).toEqual({ running: 0, open: 1 });
  });

  test("is reported as unverified, not as a PASS, when its file is changed and then ignored", async () => {
    const p = project();
    await p.start();
    p.write("new.ts", "bad\n");
    p.replies.push(fail("new.ts"));
    await p.stop();
    p.sh("echo worse > new.ts; echo new.ts > .gitignore");
    const { hold, forUser, findings } = await p.stop();
    expect([hold, forUser]).toEqual([
      false,
      `Review: UNCERTAIN (1 file). Changed since a FAIL, but unverified: new.ts:1. To dismiss: dismiss ${findings[0]?.id}`,
    ]);
  });

  test("that names no file of the change is rechecked when any of them changes", async () => {
    const p = project();
    await p.start();
    p.sh("echo bad > a.ts; echo other > b.ts");
    p.replies.push("FAIL");
    expect((await p.stop()).findings).toMatchObject([{ file: "a.ts, b.ts" }]);
    p.write("b.ts", "fixed\n");
    expect(await p.stop()).toMatchObject({ hold: false, findings: [] });
  });

  test("does not vanish when the next review fails for another file", async () => {
    const p = await failed();
    p.sh("echo fixed > a.ts; echo bad > b.ts");
    p.replies.push(fail("b.ts"));
    await p.stop();
    expect(await p.findings()).toEqual(["a.ts unverified", "b.ts open"]);
    p.write("b.ts", "fixed\n");
    await p.stop();
    expect(await p.findings()).toEqual([]);
  });
});

describe("the verdict at a stop", () => {
  test("comes from a strict review of the whole change, with the last message, whatever the background said", async () => {
    const p = project({ "wait.ts": "wait(seconds)\n" });
    await p.start();
    for (const [name, text] of Object.entries({ "wait.ts": "wait(ms)\n", "use.ts": "wait(30) /* TODO */\n" })) {
      await p.edit(name, text);
      expect((await p.background()).notice.verdict).toBe("PASS");
    }
    p.replies.push(fail("use.ts"));
    expect((await p.session().stop({ lastMessage: "All implemented." })).hold).toBe(true);
    expect(p.prompts.map((prompt) => prompt.includes("still working"))).toEqual([true, true, false]);
    expect(p.prompts[2]).toMatch(/All implemented\..*\+wait\(30\).*\+wait\(ms\)/s);
  });

  test("overrules a background FAIL on the same content", async () => {
    const p = project();
    await p.start();
    await p.edit("a.ts", "two\n");
    p.replies.push(fail());
    await p.background();
    expect(await p.stop()).toMatchObject({ hold: false, findings: [], forUser: "Review: PASS (1 file)." });
  });

  test("is not asked for again when another hook continues the turn and nothing changes", async () => {
    const p = project();
    await p.start();
    p.write("a.ts", "two\n");
    await p.stop();
    expect((await p.session().stop({ lastMessage: "Reflected." })).forUser).toBeUndefined();
    expect(p.prompts).toHaveLength(1);
  });

  test("knows which checks the agent ran, and how they ended", async () => {
    const commands = [
      { command: "npm run lint", succeeded: true, at: 0 },
      ...["npm test", "pytest | tail", "cat test/a.ts", "make KEY=$(cat .env)"].map((command) => ({
        command,
        succeeded: true,
      })),
      { command: "npm test", succeeded: false },
    ];
    const p = project(undefined, { commandsOf: async () => commands });
    await p.start();
    p.write("a.ts", "two\n");
    await p.stop();
    expect(p.prompts[0]).toContain(
      ">\nnpm run lint: passed, before the last change\nnpm test: failed\npytest | tail: outcome unknown\n<",
    );
  });
});

describe("a finding can be answered", () => {
  const answer = (p) => p.session().stop({ lastMessage: "The caller releases it." });

  test("and a PASS closes it", async () => {
    const p = await failed();
    expect(await answer(p)).toMatchObject({ hold: false, findings: [], forUser: "Review: PASS (1 file)." });
    expect(p.prompts[1]).toMatch(/The lock is never released.*answer: The caller releases it\./s);
    expect(await p.findings()).toEqual([]);
  });

  test.each([
    ["insists", fail(), "The lock is never released."],
    ["insists in other words", fail("a.ts", "Nobody unlocks."), "Nobody unlocks."],
    ["cannot be reached", OUTAGE, "The lock is never released."],
  ])("once, and if the reviewer %s the turn ends and the user sees both sides", async (_, reply, problem) => {
    const p = await failed();
    p.replies.push(reply);
    const { hold, forUser } = await answer(p);
    expect(hold).toBe(false);
    expect(forUser).toContain(
      `1 finding open: a.ts:1 ${problem} The agent's answer, which did not close it: "The caller releases it."`,
    );
    expect((await answer(p)).hold).toBe(false);
    expect(p.prompts).toHaveLength(2);
  });

  test("but a message that comes with a change is no answer, and does not end the rounds", async () => {
    const p = await failed();
    p.write("b.ts", "other\n");
    p.replies.push(fail());
    expect((await answer(p)).forUser).toBe("Review: FAIL, 1 finding (round 2 of 3).");
  });

  test("and each round asks for a final message that reports the work and the FAIL", async () => {
    const { outcome } = await failed({ settings: { maxRounds: 1 } });
    expect(outcome.forAgent).toMatch(/last round.*report the work that you did.*say that the review failed/s);
  });
});

describe("a dismissal", () => {
  test("lasts through edits and a rename, and the reviewer is shown its reason", async () => {
    const p = await failed();
    expect(await p.gate().dismiss(["unknown"])).toEqual([]);
    expect(await p.gate().dismiss([p.outcome.findings[0].id], { reason: "One thread." })).toEqual(p.outcome.findings);
    const line = "Review: PASS (1 file). Left out: 1 finding that you dismissed.";
    expect(await p.stop()).toMatchObject({ hold: false, findings: [], forUser: line });
    for (const [command, file] of [
      ["echo more >> a.ts", "a.ts"],
      ["mv a.ts b.ts; echo again >> b.ts", "b.ts"],
    ]) {
      await p.start();
      p.sh(command);
      p.replies.push(fail(file, "the lock is never released"));
      expect(await p.stop()).toMatchObject({ hold: false, findings: [], forUser: line });
      expect(p.prompts.at(-1)).toMatch(/Dismissed findings.*The lock is never released.*One thread\./s);
    }
    expect(await p.gate().dismissals()).toMatchObject([{ file: "b.ts", reason: "One thread." }]);
  });

  test("does not cover another fault in the same file", async () => {
    const p = await failed();
    await p.gate().dismiss("all");
    p.sh("echo more >> a.ts");
    p.replies.push(fail("a.ts", "The file is never released."));
    expect((await p.stop()).hold).toBe(true);
  });
});

test.each([
  ["low", false, "Review: PASS (1 file). Low severity: a.ts:1 A name is odd."],
  ["medium", true, "Review: FAIL, 1 finding (round 1 of 3)."],
  [undefined, true, "Review: FAIL, 1 finding (round 1 of 3)."],
])("a finding of severity %s blocks the stop: %s", async (severity, hold, forUser) => {
  const p = project();
  await p.start();
  p.write("a.ts", "two\n");
  p.replies.push(
    JSON.stringify({ verdict: "FAIL", findings: [{ file: "a.ts", line: 1, problem: "A name is odd.", severity }] }),
  );
  expect(await p.stop()).toMatchObject({ hold, forUser, findings: [{ severity: severity ?? "high" }] });
  expect(await p.gate().counts()).toMatchObject({ open: Number(hold) });
});

describe("rounds", () => {
  test("that other hooks have used count too", async () => {
    const p = await failed();
    expect((await p.session().stop({ otherRounds: 1 })).forUser).toContain("round 3 of 3");
    expect((await p.session().stop({ otherRounds: 1 })).hold).toBe(false);
  });

  test("end after three, and later turns are blocked only if they change those files", async () => {
    const p = await failed({ dismissCommand: "tool dismiss" });
    expect((await p.stop()).hold).toBe(true);
    await p.session().startTurn({ byPerson: false, prompt: "<task-notification>" });
    expect((await p.stop()).hold).toBe(true);
    expect(await p.stop()).toMatchObject({
      hold: false,
      forUser: `Review: FAIL, 1 finding open: a.ts:1 The lock is never released. To dismiss: tool dismiss ${p.outcome.findings[0].id}`,
    });
    expect((await p.stop()).forUser).toBeUndefined();

    await p.start();
    await p.edit("b.ts", "other\n");
    expect((await p.stop()).hold).toBe(false);
    await p.start();
    await p.edit("a.ts", `${BAD}still bad\n`);
    p.replies.push(fail());
    expect(await p.stop()).toMatchObject({ hold: true, findings: [{ id: p.outcome.findings[0].id }] });
  });

  test("are reset only by a person's prompt", async () => {
    const p = await failed({ settings: { maxRounds: 1 } });
    await p.session().startTurn({ byPerson: false });
    await p.edit("a.ts", `${BAD}still bad\n`);
    p.replies.push(fail());
    expect((await p.stop()).hold).toBe(false);
  });
});

describe("late and missing results", () => {
  test.each([
    ["PASS does not erase a newer FAIL", PASS, fail(), ["a.ts open"]],
    ["FAIL does not revive after a newer PASS", fail(), PASS, []],
  ])("a late %s", async (_, late, newer, expected) => {
    const p = project();
    const slow = heldReply();
    p.replies.push(slow.reply, newer);
    await p.start();
    await p.edit("a.ts", "older\n");
    const running = p.background();
    await slow.asked;
    await p.edit("a.ts", "newer\n");
    await p.background();
    slow.give(late);
    expect((await running).notice).toBeUndefined();
    expect(await p.findings()).toEqual(expected);
  });

  test("a stop cancels a background review, and judges the whole change itself", async () => {
    const p = project(undefined, { settings: { maxConcurrent: 1 } });
    const asked = Promise.withResolvers();
    const untilCancelled = ({ signal }) => {
      asked.resolve();
      return new Promise((resolve) => signal.addEventListener("abort", () => resolve(fail())));
    };
    p.replies.push(untilCancelled);
    await p.start();
    await p.edit("a.ts", "two\n");
    const running = p.background();
    await asked.promise;
    expect((await p.gate().status()).running).toBe(1);
    expect((await p.stop()).forUser).toBe("Review: PASS (1 file).");
    expect(await running).toEqual({});
    expect(await p.findings()).toEqual([]);
  });

  test("a background FAIL that ends during the stop's own review is replaced by that review's PASS", async () => {
    const p = project();
    const [asked, answer] = [Promise.withResolvers(), Promise.withResolvers()];
    const background = () => {
      asked.resolve();
      return answer.promise;
    };
    const atStop = () => {
      answer.resolve(fail());
      return running.then(() => PASS);
    };
    p.replies.push(background, atStop);
    await p.start();
    await p.edit("a.ts", "two\n");
    const running = p.background();
    await asked.promise;
    expect((await p.stop()).forUser).toBe("Review: PASS (1 file).");
    expect(await p.findings()).toEqual([]);
  });

  test("a stop gives up on a reviewer that hangs, and says what was not covered", async () => {
    const p = project(undefined, { settings: { stopWaitSeconds: 0.5 } });
    p.replies.push(heldReply().reply);
    await p.start();
    p.write("a.ts", "two\n");
    expect(await p.stop()).toMatchObject({
      hold: false,
      forUser: "Not reviewed. Not covered: a.ts (the reviewer was not available).",
      failure: { kind: "timeout", message: "The reviewer gave no answer within 0.5 s." },
    });
    expect((await p.gate().status()).running).toBe(0);
  });

  test.each([
    ["an outage", OUTAGE, "Not reviewed. Not covered: a.ts (the reviewer was not available)."],
    ["an UNCERTAIN", UNCERTAIN, "Review: UNCERTAIN (1 file). The reviewer says: Cannot tell."],
  ])("%s neither blocks a stop nor looks like a pass", async (_, reply, forUser) => {
    const p = project();
    p.replies.push(reply);
    await p.start();
    p.write("a.ts", "two\n");
    expect(await p.stop()).toMatchObject({ hold: false, findings: [], forUser });
  });
});
