import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { fail, heldReply, OUTAGE, project, QUOTA } from "../support/project.ts";

const think = (p, id) => p.session(id).advise({ thought: "Hm." });

test("the last quarter of a day's calls is kept for stops", async () => {
  const p = project(undefined, { settings: { dailyCalls: 4 } });
  const kinds = [];
  for (let call = 0; call < 4; call++) kinds.push((await think(p)).failure?.kind);
  await p.start();
  for (const text of ["two\n", "three\n"]) {
    p.write("a.ts", text);
    kinds.push((await p.stop()).failure?.kind);
  }
  expect(kinds).toEqual([undefined, undefined, undefined, "budget", undefined, "budget"]);
  p.time.offset += 86_400_000;
  expect((await think(p)).failure).toBeUndefined();
});

test("after a quota failure all sessions pause for 15 minutes", async () => {
  const p = project();
  p.replies.push(QUOTA);
  await think(p, "one");
  p.time.offset += 14 * 60_000;
  expect((await think(p, "two")).failure).toEqual({
    kind: "paused",
    message: "Out of quota. Calls are paused for 1 min.",
    remedy: "Wait.",
  });
  expect(await p.gate().status()).toMatchObject({ callsToday: 1, dailyCalls: 200, paused: { kind: "quota" } });
  p.time.offset += 60_000;
  expect((await think(p)).failure).toBeUndefined();
});

test("a review on demand tries during a pause, and ends it by succeeding", async () => {
  const p = project();
  p.replies.push(QUOTA);
  await think(p);
  p.write("a.ts", "two\n");
  expect((await p.gate().review()).verdict).toBe("PASS");
  expect((await p.gate().status()).paused).toBeUndefined();
});

test("a call that was never sent costs no budget", async () => {
  const p = project();
  p.replies.push("Fine.", { ...OUTAGE, unsent: true }, OUTAGE);
  for (let call = 0; call < 3; call++) await think(p);
  expect((await p.gate().status()).callsToday).toBe(2);
});

test("a third call waits until one of two ends or its lease expires", async () => {
  const p = project();
  const held = [heldReply(), heldReply()];
  p.replies.push(...held.map(({ reply }) => reply));
  const running = [think(p, "one"), think(p, "two")];
  await Promise.all(held.map(({ asked }) => asked));
  const impatient = p.gate({ settings: { callTimeoutSeconds: 0.3 } }).session("three");
  expect((await impatient.advise({ thought: "Hm." })).failure.kind).toBe("timeout");
  expect(p.prompts).toHaveLength(2);

  p.time.offset += 211_000;
  expect((await think(p, "three")).failure).toBeUndefined();
  for (const { give } of held) give("Fine.");
  await Promise.all(running);
});

test("a review that is killed blocks neither a later stop nor a slot", async () => {
  const p = project(undefined, { settings: { maxConcurrent: 1 } });
  await p.start();
  await p.edit("a.ts", "bad\n");
  const script = fileURLToPath(new URL("../support/hanging-review.ts", import.meta.url));
  const child = spawn(process.execPath, ["--conditions=@reflexkit/source", script, p.root, p.state], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => child.kill("SIGKILL"));
  await once(child.stdout, "data");
  expect((await p.gate().status()).running).toBe(1);
  p.replies.push(fail());
  const stopping = p.stop();
  child.kill("SIGKILL");
  expect(await stopping).toMatchObject({ hold: true, failure: undefined });
});

test("the history has each call with its outcome and tokens", async () => {
  const p = project();
  p.replies.push(fail(), QUOTA);
  await p.start();
  p.write("a.ts", "bad\n");
  await p.stop();
  await think(p);
  expect(await p.gate().history()).toMatchObject([
    {
      purpose: "review",
      session: "one",
      files: ["a.ts"],
      outcome: "FAIL",
      summary: "Broken.",
      bytes: p.prompts[0].length,
      usage: { inputTokens: 100, outputTokens: 7 },
    },
    { purpose: "advice", outcome: "quota", summary: "Out of quota." },
  ]);
  expect(await p.gate().history({ last: 1 })).toHaveLength(1);
});

test("a setting out of range is refused by name", () => {
  expect(() => project({}, { git: false, settings: { stopReserve: 25 } }).gate()).toThrow(
    "The setting stopReserve must be a number from 0 to 1, but is 25.",
  );
});
