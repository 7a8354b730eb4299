import { expect, test } from "vitest";
import { fail, heldReply, numbered, OUTAGE, project } from "../support/project.ts";

async function missed(options) {
  const p = project({ "a.ts": numbered(9) }, options);
  await p.start();
  p.write("a.ts", numbered(9, { 1: "missed" }));
  p.replies.push(OUTAGE);
  expect((await p.stop()).forUser).toBe("Not reviewed. Not covered: a.ts (the reviewer was not available).");
  p.prompts.length = 0;
  return p;
}

test.each(["one", "two"])("what an outage missed is reviewed with session %s's next edit of the file", async (id) => {
  const p = await missed();
  p.write("a.ts", numbered(9, { 1: "missed", 5: "user" }));
  p.commit();
  await p.start(id);
  p.write("a.ts", numbered(9, { 1: "missed", 5: "user", 9: "next" }));
  expect((await p.stop(id)).forUser).toBe("Review: PASS (1 file).");
  expect(p.sent()).toEqual({ "a.ts": ["-line 1", "+missed", "-line 9", "+next"] });
  await p.start();
  expect((await p.stop()).forUser).toBeUndefined();
});

test("no PASS is shown while it is still unreviewed, and a turn with no change catches up", async () => {
  const p = await missed();
  p.replies.push(OUTAGE);
  await p.start();
  p.write("b.ts", "new\n");
  expect((await p.stop()).forUser).toMatch(/^Not reviewed\. Not covered: a\.ts .*b\.ts/);
  p.time.offset += 15 * 60_000;
  await p.start();
  expect((await p.stop()).forUser).toBe("Review: PASS (2 files).");
});

test("another session takes it over only once its own has closed, and is not blocked for it", async () => {
  const p = await missed();
  await p.start("two");
  expect((await p.stop("two")).forUser).toBeUndefined();
  await p.session().interrupt({ running: false });
  p.replies.push(fail());
  await p.start("two");
  expect(await p.stop("two")).toMatchObject({ hold: false, forUser: expect.stringContaining("FAIL, 1 finding open") });
});

test("while no reviewer is installed, only the latest change is kept for it", async () => {
  const p = project();
  for (const command of ["echo first > b.ts", "echo second > c.ts", "true"]) {
    p.replies.push({ ...OUTAGE, kind: "not-installed", unsent: true });
    await p.start();
    p.sh(command);
    await p.stop();
  }
  await p.start();
  await p.stop();
  expect(p.sent(p.prompts.slice(-1))).toEqual({ "c.ts": ["+second"] });
});

test.each(["git checkout a.ts", "rm a.ts"])(
  "what the user has undone meanwhile by `%s` is dropped",
  async (command) => {
    const p = await missed();
    p.sh(command);
    await p.start();
    expect((await p.stop()).forUser).toBeUndefined();
    expect(p.prompts).toEqual([]);
  },
);

test("a reviewer that hangs costs one wait, and a background review finds out that it is back", async () => {
  const p = project(undefined, { settings: { stopWaitSeconds: 0.2 } });
  p.replies.push(({ signal }) => new Promise((resolve) => signal.addEventListener("abort", () => resolve(OUTAGE))));
  const patient = p.gate({ settings: {} }).session("one");
  await p.start();
  p.write("a.ts", "two\n");
  expect((await p.stop()).failure.kind).toBe("timeout");
  const asked = p.prompts.length;
  await p.start();
  p.write("b.ts", "new\n");
  expect((await patient.stop()).failure.message).toContain("Calls are paused for 15 min.");
  expect(p.prompts).toHaveLength(asked);

  p.time.offset += 60_000;
  await p.start();
  await p.edit("c.ts", "new\n");
  await p.background();
  expect((await patient.stop()).forUser).toBe("Review: PASS (3 files).");
});

test("a rate limit of a few seconds is waited out at a stop", async () => {
  const p = project();
  p.replies.push({ ...OUTAGE, kind: "rate-limit", retryAfterMs: 6000 });
  await p.start();
  p.write("a.ts", "two\n");
  expect(await p.stop()).toMatchObject({ forUser: "Review: PASS (1 file).", failure: undefined });
  expect(p.time.offset).toBeLessThan(7000);
});

test("a file that changes while it is being judged gets no PASS, and is judged at the next stop", async () => {
  const p = project();
  const slow = heldReply();
  p.replies.push(slow.reply);
  await p.start();
  p.write("a.ts", "two\n");
  const stopping = p.stop();
  await slow.asked;
  p.write("a.ts", "two\nuser\n");
  slow.give("PASS");
  expect((await stopping).forUser).toBe("Not reviewed. Not covered: a.ts (changed during the review).");
  await p.start();
  await p.stop();
  expect(p.sent(p.prompts.slice(1))).toEqual({ "a.ts": ["-one", "+two"] });
});
