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
  test("holds the stop with file, line, problem and fix, as an opinion", async () => {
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

  test("is not cleared by a pass of another file", async () => {
    const p = await failed();
    await p.edit("b.ts", "other\n");
    expect((await p.stop()).hold).toBe(true);
    expect(p.prompts[1]).not.toContain("+bad");
  });

  test("is cleared by a change to another file that the reviewer says resolves it", async () => {
    const p = await failed();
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
  ])("becomes unverified, and holds no more, when its fix meets %s", async (_, reply) => {
    const p = await failed();
    await p.edit("a.ts", numbered(9, { 1: "fixed" }));
    p.replies.push(reply);
    const { hold, forUser } = await p.stop();
    expect(hold).toBe(false);
    expect(forUser).toContain("unverified: a.ts:1");
    expect(forUser).not.toContain("PASS");
    expect(await p.findings()).toEqual(["a.ts unverified"]);
  });

  test("still holds during an outage if the file is unchanged", async () => {
    const p = await failed();
    await p.edit("b.ts", "other\n");
    p.replies.push(OUTAGE);
    expect((await p.stop()).hold).toBe(true);
  });

  test.each([
    ["a revert", "git checkout a.ts"],
    ["a deletion", "rm a.ts"],
  ])("is closed by %s without a call, and opens again with the same content", async (_, command) => {
    const p = await failed();
    p.sh(command);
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
    expect(await p.stop()).toMatchObject({ hold: true, findings: [{ id: p.outcome.findings[0].id, file }] });
    expect(p.prompts).toHaveLength(1);
  });

  test("follows the rename of a file that was rewritten, without a call for the old name", async () => {
    const p = project();
    await p.start();
    p.write("a.ts", "bad\n");
    p.replies.push(fail());
    await p.stop();
    p.sh("mv a.ts b.ts");
    expect(await p.stop()).toMatchObject({ hold: true, findings: [{ file: "b.ts" }] });
    expect(p.prompts).toHaveLength(1);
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

  test("is listed in a new session, from any subfolder, and holds that session only if it changes the file", async () => {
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

  test("holds no more once it is dismissed", async () => {
    const p = await failed();
    expect(await p.gate().dismiss(["unknown"])).toEqual([]);
    expect(await p.gate().dismiss([p.outcome.findings[0].id])).toEqual(p.outcome.findings);
    expect(await p.stop()).toMatchObject({ hold: false, findings: [], forUser: undefined });
    expect(p.prompts).toHaveLength(1);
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

describe("rounds", () => {
  test("end after three, and later turns are held only if they change those files", async () => {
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

  test("a stop waits for a running review, sends nothing twice, and delivers its FAIL itself", async () => {
    const p = project();
    const slow = heldReply();
    p.replies.push(slow.reply, () => {
      slow.give(fail());
      return PASS;
    });
    await p.start();
    await p.edit("a.ts", "bad\n");
    const running = p.background();
    await slow.asked;
    expect((await p.gate().status()).running).toBe(1);
    p.write("b.ts", "other\n");
    expect((await p.stop()).hold).toBe(true);
    expect(await running).toEqual({});
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+bad"], "b.ts": ["+other"] });
    expect(await p.session().undelivered()).toEqual([]);
  });

  test("a stop gives up on a reviewer that hangs, and says what was not covered", async () => {
    const p = project(undefined, { settings: { stopWaitSeconds: 0.5 } });
    p.replies.push(heldReply().reply);
    await p.start();
    p.write("a.ts", "two\n");
    expect(await p.stop()).toMatchObject({
      hold: false,
      forUser: "Not reviewed. Not covered: a.ts (the review could not be had).",
      failure: { kind: "timeout", message: "The reviewer gave no answer within 0.5 s." },
    });
    expect((await p.gate().status()).running).toBe(0);
  });

  test.each([
    ["an outage", OUTAGE, "Not reviewed. Not covered: a.ts (the review could not be had)."],
    ["an UNCERTAIN", UNCERTAIN, "Review: UNCERTAIN (1 file)."],
  ])("%s neither holds a stop nor looks like a pass", async (_, reply, forUser) => {
    const p = project();
    p.replies.push(reply);
    await p.start();
    p.write("a.ts", "two\n");
    expect(await p.stop()).toMatchObject({ hold: false, findings: [], forUser });
  });
});
